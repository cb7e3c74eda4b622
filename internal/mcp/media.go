package mcp

import (
	"context"
	"fmt"

	"github.com/segmentio/asm/base64"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// A Wary rewriter lets through only what it has read. Garbled text then refuses the message, and media are withheld.
type Wary interface{ Wary() bool }

// A MediaFilter is a rewriter that decides on each medium itself. One that it leaves alone passes.
type MediaFilter interface {
	FilterMedium(ctx context.Context, m *Medium) error
}

// A Medium is an image, a sound or a file that is not text.
type Medium struct {
	MIMEType string // as the server declared it

	what            string // for the notice, such as "An image"
	data, holder    *jsontree.Node
	replacement     []byte
	withheldBecause string
}

// Bytes decodes the medium.
func (m *Medium) Bytes() ([]byte, error) { return decodeBlob(m.data.Text()) }

// Replace puts other bytes of the same type in its place.
func (m *Medium) Replace(data []byte) { m.replacement = data }

// Withhold puts a notice in its place. because completes "An image was withheld, because", and must not quote the medium.
func (m *Medium) Withhold(because string) { m.withheldBecause = because }

// Unread is why a medium is withheld by default.
const Unread = "it cannot be checked for personal data or secrets"

// medium is the Base64 of an image or audio block.
func medium(w *walk, n, block *jsontree.Node) bool {
	what := "An image"
	if block.Get("type").Text() == "audio" {
		what = "A recording"
	}
	w.addMedium(what, n, block)
	return word(w, n, block)
}

func (w *walk) addMedium(what string, data, holder *jsontree.Node) {
	if data.Kind() == '"' && len(data.Bytes()) > len(`""`) {
		w.Media = append(w.Media, &Medium{MIMEType: holder.Get("mimeType").Text(), what: what, data: data, holder: holder})
	}
}

// ApplyMedia carries out what was decided on each medium, also where the message repeats its Base64. It reports whether
// anything changed, after which the pieces must be collected again. A withheld medium is left empty until [Medium.Explain].
func (p *Pieces) ApplyMedia() (changed bool) {
	for _, m := range p.Media {
		if m.withheldBecause != "" {
			m.replacement = []byte{}
		}
		if m.replacement != nil {
			p.setBlob(m.data, []byte(`"`+base64.StdEncoding.EncodeToString(m.replacement)+`"`))
			changed = true
		}
	}
	p.ReplaceBlobCopies()
	return changed
}

// Explain gives a withheld medium its notice, and reports whether it was withheld. It comes after the rules, since an
// allow-list would hide the notice too.
func (m *Medium) Explain() (withheld bool) {
	if m.withheldBecause == "" {
		return false
	}
	notice := fmt.Sprintf("[%s was withheld, because %s. The operator can let it through with the rule media: keep.]", m.what, m.withheldBecause)
	if m.data.Name() == "blob" {
		m.holder.Put("mimeType", []byte(`"text/plain"`))
	} else {
		m.holder.Put("type", []byte(`"text"`))
		m.holder.Delete(func(n *jsontree.Node) bool { return n.Name() == "mimeType" })
	}
	m.holder.Delete(func(n *jsontree.Node) bool { return n == m.data })
	m.holder.Put("text", jsonscan.AppendQuoted(nil, notice))
	return true
}
