package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
)

// MaxPixels is the size of the largest picture that is read: a 6K screen, or a page of 1,280 by 19,000.
const MaxPixels = 25_000_000

var (
	// ErrFormat is the error for a file of another kind.
	ErrFormat = errors.New("it is not a PNG or JPEG image")
	// ErrDamaged is the error for a PNG or JPEG file that cannot be decoded.
	ErrDamaged = errors.New("the image is damaged or cut short")
)

const pngStart, jpegStart = "\x89PNG\r\n\x1a\n", "\xff\xd8\xff"

// Is reports whether a file starts as a PNG or JPEG does.
func Is(file []byte) bool { return isPNG(file) || bytes.HasPrefix(file, []byte(jpegStart)) }

func isPNG(file []byte) bool { return bytes.HasPrefix(file, []byte(pngStart)) }

// check looks only at the header, since a small file can unpack to gigabytes.
func check(file []byte) error {
	if !Is(file) {
		return ErrFormat
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil:
		return ErrDamaged
	case int64(size.Width)*int64(size.Height) > MaxPixels:
		return fmt.Errorf("the image is %d by %d pixels, over the limit of %d million", size.Width, size.Height, MaxPixels/1_000_000)
	}
	return nil
}

// decode lays the picture on white, so that transparent pixels cannot carry text past the reader.
func decode(file []byte) (*image.RGBA, error) {
	img, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, ErrDamaged
	}
	flat := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, img, img.Bounds().Min, draw.Over)
	return flat, nil
}

// encodeLike writes the pixels alone, in the original's format. No metadata, thumbnail or further frame survives.
func encodeLike(original []byte, img *image.RGBA) ([]byte, error) {
	var out bytes.Buffer
	var err error
	if isPNG(original) {
		err = png.Encode(&out, img)
	} else {
		err = jpeg.Encode(&out, img, &jpeg.Options{Quality: 90})
	}
	return out.Bytes(), err
}
