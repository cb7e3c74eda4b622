// Package wordlist finds the entries of a list in text, whatever their case, width or spacing.
//
// Entries and text are folded alike, token by token, and package literals does the search. An English
// word is one token and is folded between two marks, so it can only match whole. A Chinese character is
// a token too, so a Chinese entry matches anywhere.
package wordlist

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/mcphook/mcphook/internal/text/literals"
)

// A List is safe for concurrent use.
type List struct {
	entries literals.Set
	longest int // of the folded entries
	// The entries' words that start as an escape does. With "notes" among them, \notes is that word and not \n and "otes".
	escapeLike map[string]bool
}

// New prepares a list. Space around an entry is ignored, and so are blank entries.
func New(entries []string) *List {
	l := &List{escapeLike: map[string]bool{}}
	var folded []byte
	for _, entry := range entries {
		// é may be one character, or e and an accent.
		for _, form := range slices.Compact([]string{norm.NFC.String(entry), norm.NFD.String(entry)}) {
			form, folded = strings.TrimSpace(form), folded[:0]
			for end := 0; end < len(form); {
				var token span
				before := len(folded)
				folded, token = appendToken(folded, form, end)
				if end = token.end; isEscapeLike(folded[before:]) {
					l.escapeLike[string(folded[before:])] = true
				}
			}
			l.entries.Add(string(folded), 0)
			l.longest = max(l.longest, len(folded))
		}
	}
	_ = l.entries.Index(context.Background()) // it fails only with its context
	return l
}

// isEscapeLike reports whether a folded token is a word that starts with the letter of \n, \r or \t.
func isEscapeLike(token []byte) bool {
	return len(token) > 3 && token[0] == wordStart && strings.IndexByte("nrt", token[1]) >= 0
}

// A window is a folded stretch of a text. A long text is searched a window at a time, to bound the memory.
type window struct {
	folded []byte
	tokens []foldedToken
}

type foldedToken struct {
	at int // in window.folded
	span
}

// Scan reports, in order, each match that is not inside a longer one. Matches may overlap.
func (l *List) Scan(ctx context.Context, text string, found func(start, end int)) error {
	size := max(16<<10, 4*l.longest)
	w := windows.Get().(*window)
	defer windows.Put(w)
	for from, covered := 0, 0; from < len(text); {
		next := l.fill(w, text, from, size)
		// A match that starts in the window's last stretch may go on past it, and is left to the next.
		first, own := 0, len(w.tokens)
		if next < len(text) {
			own = w.tokenAt(len(w.folded) - l.longest)
			next = w.tokens[own].start
		}
		folded := literals.Text{Text: unsafe.String(unsafe.SliceData(w.folded), len(w.folded))}
		err := l.entries.Scan(ctx, folded, func(start, end int, _ int32) bool {
			if first = w.tokenAt(start); first >= own {
				return false
			}
			if end := w.tokens[w.tokenAt(end-1)].end; end > covered {
				found(w.tokens[first].start, end)
				covered = end
			}
			return true
		})
		if from = next; err == nil && from < len(text) {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var windows = sync.Pool{New: func() any { return new(window) }}

// fill folds text from offset i until the window has about size bytes, and returns where it stopped.
func (l *List) fill(w *window, text string, i, size int) int {
	w.folded, w.tokens = w.folded[:0], w.tokens[:0]
	for i < len(text) && len(w.folded) < size {
		at := len(w.folded)
		var token span
		w.folded, token = appendToken(w.folded, text, i)
		if startsWithEscape(text, token) && isEscapeLike(w.folded[at:]) && !l.escapeLike[string(w.folded[at:])] {
			w.folded, token = appendToken(w.folded[:at], text, token.start+1) // \nFalcon
			w.folded = slices.Insert(w.folded, at, wordEnd)                   // which no entry matches across
		}
		// A word longer than any entry matches none, and must not fill a window by itself.
		if len(w.folded)-at > l.longest+1 {
			w.folded = append(w.folded[:at], wordEnd)
		}
		w.tokens, i = append(w.tokens, foldedToken{at, token}), token.end
	}
	return i
}

// tokenAt returns the position of the token that has the folded byte at offset i.
func (w *window) tokenAt(i int) int {
	n, _ := slices.BinarySearchFunc(w.tokens, i+1, func(t foldedToken, limit int) int { return t.at - limit })
	return n - 1
}
