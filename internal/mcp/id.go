package mcp

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// An ID is a request's id or a progress token, spelt one way however it was written, so that 2 and 2.0 are
// equal and "2" is not. It is "" if there is none.
type ID string

// IDOf also reports whether a server is sure to answer with an equal id. One may cut 1.5 down to 1,
// and that answer would be masked by the rules of another call.
func IDOf(n *jsontree.Node) (id ID, stable bool) {
	switch {
	case IsAbsent(n):
		return "", true
	case n.Kind() == '"':
		return ID(`"` + n.Text()), utf8.ValidString(n.Text())
	}
	// Large integers are rounded here as JavaScript rounds them, so two that it would confuse count as one.
	number, err := strconv.ParseFloat(jsonscan.View(n.Bytes()), 64)
	stable = err == nil && number == math.Trunc(number) && math.Abs(number) < 1<<63
	if !stable {
		return ID("?" + string(n.Bytes())), false
	}
	return ID(strconv.FormatInt(int64(number), 10)), true
}

// checkIDs makes sure that each response in a batch will lead back to its own request. Otherwise a
// client could have one tool's result taken for another's.
func checkIDs(requests []Request) error {
	seen := map[ID]bool{"": true} // a server answers with null what it cannot read
	for _, r := range requests {
		if r.ID == nil || r.Method == "" {
			continue
		}
		id, stable := IDOf(r.ID)
		if !stable || seen[id] {
			return ErrAmbiguous
		}
		seen[id] = true
	}
	return nil
}

// findRequest returns the request that a response with this id answers, or nil.
func findRequest(requests []Request, id *jsontree.Node) *Request {
	want, _ := IDOf(id)
	if want == "" {
		return nil
	}
	for i, r := range requests {
		if got, _ := IDOf(r.ID); got == want && r.Method != "" {
			return &requests[i]
		}
	}
	return nil
}
