package ocr

import "encoding/binary"

// encodeTIFF writes each strip as a page of one uncompressed TIFF, the only form in which tesseract
// takes many images on standard input. x/image writes only one page.
func encodeTIFF(strips []strip) []byte {
	const (
		width, height, bitsPerSample, photometric = 256, 257, 258, 262
		stripOffsets, rowsPerStrip, stripBytes    = 273, 278, 279
		typeLong, blackIsZero                     = 4, 1
	)
	le := binary.LittleEndian
	out := []byte("II*\x00\x00\x00\x00\x00")
	for _, s := range strips {
		link, pixels := len(out)-4, len(out)
		out = append(out, s.Pix...)
		out = append(out, make([]byte, len(out)%2)...) // a directory starts at an even offset
		le.PutUint32(out[link:], uint32(len(out)))
		fields := [][2]int{
			{width, s.Rect.Dx()}, {height, s.Rect.Dy()}, {bitsPerSample, 8}, {photometric, blackIsZero},
			{stripOffsets, pixels}, {rowsPerStrip, s.Rect.Dy()}, {stripBytes, len(s.Pix)},
		}
		out = le.AppendUint16(out, uint16(len(fields)))
		for _, field := range fields {
			out = le.AppendUint16(le.AppendUint16(out, uint16(field[0])), typeLong)
			out = le.AppendUint32(le.AppendUint32(out, 1), uint32(field[1]))
		}
		out = le.AppendUint32(out, 0)
	}
	return out
}
