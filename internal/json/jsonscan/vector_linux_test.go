package jsonscan

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// fencedPage returns a page of memory between two that crash the test if they are touched.
func fencedPage(t *testing.T) []byte {
	size := os.Getpagesize()
	all := expect.Must(syscall.Mmap(-1, 0, 3*size, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE))
	t.Cleanup(func() { _ = syscall.Munmap(all) })
	page := all[size : 2*size : 2*size]
	expect.OK(t, syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_WRITE))
	return page
}

// The loops have no bounds checks, and a stray read shows only where memory ends.
func TestTheLoopsStayInsideTheirBuffers(t *testing.T) {
	in, out := fencedPage(t), fencedPage(t)
	ends := func(page []byte, size int) [2][]byte { return [2][]byte{page[:size:size], page[len(page)-size:]} }
	for _, piece := range []string{`a`, `"`, `a"`, "\"\n", `"\`, `":"张`} {
		for lead := range 18 {
			for count := range 70 {
				text := `"` + strings.Repeat("x", lead) + strings.Repeat(piece, count)
				escaped := AppendEscaped(nil, text)
				for end, memory := range ends(in, len(escaped)) {
					copy(memory, escaped)
					body := View(memory)
					expect.Equal(t, text, string(AppendUnescaped(ends(out, len(body))[end][:0], body)))
					expect.Equal(t, Invalid, escapedEnd(body, 0), "it has no closing quote")
					expect.Equal(t, strings.Index(body, "xxa"), chars.Index(body, "xxa"))
				}
			}
		}
	}
}
