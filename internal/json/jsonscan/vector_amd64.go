//go:build !purego

package jsonscan

import "golang.org/x/sys/cpu"

//go:noescape
func skipQuotes(s string) int

//go:noescape
func unescapeQuotesByShuffle(dst []byte, body string, shuffles *[256][8]byte) (read, written int)

func unescapeQuotes(dst []byte, body string) (read, written int) {
	if cpu.X86.HasSSSE3 && cpu.X86.HasPOPCNT {
		return unescapeQuotesByShuffle(dst[:len(body)], body, &shuffles)
	}
	return unescapeQuotesByWord(dst, body)
}

// shuffles lists, for each choice of a word's bytes to drop, the positions of the others.
var shuffles = func() (all [256][8]byte) {
	for dropped := range all {
		kept := all[dropped][:0]
		for position := range byte(8) {
			if dropped>>position&1 == 0 {
				kept = append(kept, position)
			}
		}
	}
	return all
}()
