// Package fence tests the loops that have no bounds checks. A stray read shows only where memory ends.
package fence

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// A Page is memory between two pages that crash the test if they are touched.
type Page []byte

// NewPage returns one that lasts as long as the test.
func NewPage(t *testing.T) Page {
	size := os.Getpagesize()
	all := expect.Must(syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE))
	t.Cleanup(func() { _ = syscall.Munmap(all) })
	page := all[size : 2*size : 2*size]
	expect.OK(t, syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE))
	return page
}

// Ends returns its first and its last bytes, so many of each.
func (p Page) Ends(size int) [2][]byte { return [2][]byte{p[:size:size], p[len(p)-size:]} }

// Copies returns a short text at the page's start, and at its end.
func (p Page) Copies(text string) (copies [2]string) {
	for i, memory := range p.Ends(len(text)) {
		copies[i] = unsafe.String(unsafe.SliceData(memory), copy(memory, text))
	}
	return copies
}
