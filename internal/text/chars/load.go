package chars

import (
	"encoding/binary"
	"unsafe"
)

// Four returns text[i:i+4] as a number, the first byte lowest. It is for the loops that see every byte of a reply,
// where checking bounds would double the work. The caller must have checked them.
func Four(text string, i int) uint32 {
	return binary.LittleEndian.Uint32(fourAt(text, i)[:])
}

func fourAt(text string, i int) *[4]byte { return (*[4]byte)(bytesAt(text, i)) }

func bytesAt(text string, i int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), i)
}
