package engine

import (
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// Servers send their data twice: as structuredContent, and before it as a text block that mirrors it.
// When the bytes are the same so are the edits, and only the data is walked.

// Mirror is a pair of documents of which one is a JSON string whose text is the other.
type Mirror struct{ Text, Data int }

// A reply has one pair, and a batch a few. The limit keeps the search linear.
const maxMirrors = 8

func findMirrors(docs [][]byte) (mirrors []Mirror) {
	tried := 0
	for data, doc := range docs {
		src := jsonscan.View(doc)
		if c := jsonscan.At(src, 0); c != '{' && c != '[' {
			continue
		}
		tried++
		if tried > maxMirrors {
			break
		}
		for text := data - 1; text >= 0; text-- {
			taken := slices.ContainsFunc(mirrors, func(m Mirror) bool { return m.Text == text })
			if !taken && jsonscan.Quotes(jsonscan.View(docs[text]), src) {
				mirrors = append(mirrors, Mirror{text, data})
				break
			}
		}
	}
	return mirrors
}
