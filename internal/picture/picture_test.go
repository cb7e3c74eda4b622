package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcphook/mcphook/internal/picture/ocr"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/screen"
	"github.com/mcphook/mcphook/maskers"
)

func builtin(ctx context.Context, docs [][]byte) (selected []Selection, _ error) {
	_, report, err := maskers.Builtin().Trace(ctx, docs, maskers.Explain)
	if err != nil {
		return nil, err
	}
	for _, c := range report.Changes {
		selected = append(selected, Selection{c.Doc, c.Start, c.End, c.Kind, c.After})
	}
	return selected, nil
}

func readsNothing(context.Context, *image.RGBA) (ocr.Page, error) { return ocr.Page{}, nil }

func TestPersonalValuesAreCoveredAndTheRestStays(t *testing.T) {
	screen.NeedTesseract(t)
	for name, colours := range map[string][2]color.Color{"light": {color.Black, color.White}, "dark": {color.Gray{200}, color.Gray{30}}} {
		s := screen.New(colours[0], colours[1],
			"Order\tFull name\tDate of birth\tStatus",
			"1001\tAlice Smith\t1987-05-31\tShipped",
			"1002\tTom Funk\t2000-11-02\tWaiting",
			"", "", "",
			"Passport number\tK48213907",
			"Please write to alice@example.com about the delay")
		masked, err := Mask(t.Context(), ocr.Read, s.PNG(), builtin)
		expect.OK(t, err)
		for _, value := range []string{"Alice Smith", "Tom Funk", "1987-05-31", "2000-11-02", "K48213907", "alice@example.com"} {
			expect.Equal(t, "covered", s.Fate(masked.File, value), name, value)
		}
		for _, other := range []string{"Full name", "1001", "Shipped", "Passport number", "Please write", "the delay"} {
			expect.Equal(t, "unchanged", s.Fate(masked.File, other), name, other)
		}
	}
}

func TestWhatCannotBeReadIsCovered(t *testing.T) {
	screen.NeedTesseract(t)
	upright := screen.New(color.Black, color.White, "Passport number K48213907 of Alice Smith").Image
	sideways := image.NewRGBA(image.Rect(0, 0, upright.Rect.Dy(), upright.Rect.Dx()))
	noisy, random := image.NewRGBA(image.Rect(0, 0, 300, 300)), rand.New(rand.NewPCG(1, 2))
	for y := range upright.Rect.Dy() {
		for x := range upright.Rect.Dx() {
			sideways.Set(upright.Rect.Dy()-1-y, x, upright.At(x, y))
		}
	}
	for i := range 300 * 300 {
		noisy.Set(i%300, i/300, color.Gray{uint8(random.IntN(256))})
	}
	for name, img := range map[string]*image.RGBA{"sideways": sideways, "noisy": noisy} {
		masked, err := Mask(t.Context(), ocr.Read, encodePNG(img), builtin)
		expect.OK(t, err)
		if before, after := darkPixels(img), darkPixels(expect.Must(decode(masked.File))); masked.Unread == 0 || 3*after > before {
			t.Errorf("%s: %d areas are unread, and %d of %d dark pixels remain", name, masked.Unread, after, before)
		}
	}
}

func darkPixels(img *image.RGBA) (n int) {
	for pixel := range slices.Chunk(img.Pix, 4) {
		if pixel[2] < 64 {
			n++
		}
	}
	return n
}

func encodePNG(img image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, img) // a buffer takes any write
	return file.Bytes()
}

func pngChunk(kind, data string) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind+data...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

func TestOnlyVisiblePixelsSurvive(t *testing.T) {
	const secret, afterHeader = "Author\x00Alice Smith", 33
	img := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	img.SetNRGBA(1, 1, color.NRGBA{1, 2, 3, 0})
	plain := encodePNG(img)
	var photo bytes.Buffer
	expect.OK(t, jpeg.Encode(&photo, img, nil))
	for format, file := range map[string][]byte{
		"png":  slices.Concat(plain[:afterHeader], pngChunk("tEXt", secret), plain[afterHeader:], []byte(secret)),
		"jpeg": slices.Concat(photo.Bytes()[:2], []byte{0xff, 0xe1, 0, byte(2 + len(secret))}, []byte(secret), photo.Bytes()[2:]),
	} {
		masked, err := Mask(t.Context(), readsNothing, file, builtin)
		expect.OK(t, err)
		expect.Lacks(t, string(masked.File), "Alice")
		after, got, err := image.Decode(bytes.NewReader(masked.File))
		expect.OK(t, err)
		expect.Equal(t, format, got)
		expect.Equal(t, after.At(0, 0), after.At(1, 1), format)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	whole := screen.New(color.Black, color.White, "Hello").PNG()
	huge := append([]byte(pngStart), pngChunk("IHDR", "\x00\x01\x00\x00\x00\x01\x00\x00\x08\x02\x00\x00\x00")...)
	for file, cause := range map[string]string{
		"":                             "not a PNG or JPEG",
		"GIF89a":                       "not a PNG or JPEG",
		"/etc/passwd\n":                "not a PNG or JPEG",
		pngStart:                       "damaged",
		string(whole[:len(whole)/2]):   "damaged",
		jpegStart + "\xe0 and no more": "damaged",
		string(huge):                   "65536 by 65536 pixels, over the limit of 25 million",
	} {
		masked, err := Mask(t.Context(), readsNothing, []byte(file), builtin)
		if err == nil || masked.File != nil {
			t.Fatalf("want an error that says %q", cause)
		}
		expect.Contains(t, err.Error(), cause)
	}
}

func TestAFailedRuleGivesNoPicture(t *testing.T) {
	down := errors.New("the vault is down")
	masked, err := Mask(t.Context(), readsNothing, screen.New(color.Black, color.White, "Hello").PNG(),
		func(context.Context, [][]byte) ([]Selection, error) { return nil, down })
	if !errors.Is(err, down) || masked.File != nil {
		t.Errorf("got %d bytes and %v", len(masked.File), err)
	}
}

func TestFewRunAtOnceAndNoneForLong(t *testing.T) {
	file := screen.New(color.Black, color.White, "Hello").PNG()
	defer func(outside chan struct{}) { turns = outside }(turns)
	synctest.Test(t, func(t *testing.T) {
		turns = make(chan struct{}, cap(turns))
		var started atomic.Int32
		var hangs Reader = func(ctx context.Context, img *image.RGBA) (ocr.Page, error) {
			started.Add(1)
			<-ctx.Done()
			return ocr.Page{Unread: []image.Rectangle{img.Rect}}, ctx.Err()
		}
		var calls sync.WaitGroup
		start := time.Now()
		for range cap(turns) + 3 {
			calls.Go(func() {
				if _, err := Mask(t.Context(), hangs, file, builtin); !errors.Is(err, ErrTooSlow) {
					t.Errorf("got %v", err)
				}
			})
		}
		synctest.Wait()
		expect.Equal(t, cap(turns), int(started.Load()))
		calls.Wait()
		expect.Equal(t, TimeLimit, time.Since(start))
	})
}

func TestABoxGrowsOnlyOverBlankPaper(t *testing.T) {
	const caption = "NAME_483920175512"
	for line, grows := range map[string]bool{"Al": true, "Al is here": false} {
		s := screen.New(color.Black, color.White, line)
		img, at := expect.Must(decode(s.PNG())), s.Place("Al")
		expect.OK(t, paint(img, []box{{at, SelectedColour, []string{caption}}}))
		expect.Equal(t, grows, img.RGBAAt(at.Min.X+100, at.Min.Y-margin) == SelectedColour, line)
		if !grows {
			expect.Equal(t, "unchanged", s.Fate(encodePNG(img), "is here"))
		}
	}
}
