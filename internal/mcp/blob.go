package mcp

import (
	"slices"
	"strings"

	"github.com/segmentio/asm/base64"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// textFormats are the subtypes and suffixes that mean text outside text/*.
var textFormats = []string{
	"json", "jsonl", "ndjson", "json-seq", "xml", "yaml", "toml", "csv", "sql", "javascript", "ecmascript",
	"graphql", "markdown", "vcard", "rtf", "rfc822", "www-form-urlencoded",
}

const unreadFile = "A file that is not UTF-8 text"

// blob is a resource's bytes in Base64. They are data if their type says text, or leaves that open and
// they are UTF-8. Declared text that rules could not read fails the walk, and anything else is a medium.
func blob(w *walk, n, resource *jsontree.Node) bool {
	if n.Kind() != '"' {
		return false
	}
	contentType := resource.Get("mimeType").Text()
	mediaType, parameters, _ := strings.Cut(strings.ToLower(contentType), ";")
	family, subtype, _ := strings.Cut(strings.TrimSpace(mediaType), "/")
	format := strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-")
	typedText := family == "text" || slices.Contains(textFormats, format) ||
		strings.Contains(parameters, "charset=") && !strings.Contains(parameters, "charset=binary") && family == "application"
	// A script's type is one such as x-sh, and Windows calls a CSV file vnd.ms-excel.
	mayBeText := family == "" || subtype == "octet-stream" || subtype == "vnd.ms-excel" || family == "application" && strings.HasPrefix(subtype, "x-")
	if !typedText && !mayBeText {
		w.addMedium(unreadFile, n, resource)
		return true
	}
	stored, err := decodeBlob(n.Text())
	if err != nil && !typedText {
		return text(w, n, resource)
	}
	content, spelt, charsetErr := decodeText(stored, contentType)
	switch {
	case err == nil && charsetErr == nil && isText(content):
		quoted := jsonscan.AppendQuoted(make([]byte, 0, len(content)+len(content)/8+2), jsonscan.View(content))
		w.add(place{kind: blobPlace, node: n, spelling: spelt}, quoted)
	case !typedText:
		w.addMedium(unreadFile, n, resource)
	case err != nil || !isText(content):
		w.fail(ErrResponse)
	default:
		w.fail(charsetErr)
	}
	return true
}

// setBlob gives a node other Base64, and notes the change for ReplaceBlobCopies.
func (p *Pieces) setBlob(n *jsontree.Node, quoted []byte) {
	const unmistakable = 32 // longer Base64 is a copy wherever it stands, as in a data: URI
	old, now := string(n.Bytes()), string(quoted)
	if len(old) > unmistakable {
		old, now = old[1:len(old)-1], now[1:len(now)-1]
	}
	if n.Set(quoted); old != `""` {
		p.blobs = append(p.blobs, old, now)
	}
}

// ReplaceBlobCopies gives the other pieces the blobs that have changed. A server may repeat
// its content in structuredContent or _meta, where the rules see only Base64.
func (p *Pieces) ReplaceBlobCopies() {
	if p.blobs == nil {
		return
	}
	pairs := slices.Clone(p.blobs)
	for _, blob := range p.blobs { // as a text block would have it, in a copy of structuredContent
		pairs = append(pairs, string(jsonscan.AppendEscaped(nil, blob)))
	}
	replacer := strings.NewReplacer(pairs...)
	for _, at := range p.places {
		for _, n := range at.dataNodes() {
			n.Set([]byte(replacer.Replace(jsonscan.View(n.Bytes()))))
		}
	}
}

// dataNodes returns the nodes that now hold a piece, if it may repeat a blob.
func (at place) dataNodes() []*jsontree.Node {
	switch at.kind {
	case membersPlace:
		return slices.DeleteFunc(slices.Clone(at.node.Children()), func(n *jsontree.Node) bool { return at.shape[n.Name()] != nil })
	case blobPlace, samplePlace:
		return nil
	default:
		return []*jsontree.Node{at.node}
	}
}

var looseBase64 = strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "")

// decodeBlob accepts what lenient clients do: no padding, spaces and the URL alphabet.
func decodeBlob(encoded string) ([]byte, error) {
	if content, err := base64.StdEncoding.DecodeString(encoded); err == nil {
		return content, nil
	}
	return base64.RawStdEncoding.DecodeString(looseBase64.Replace(encoded))
}

// encodeBlob turns a JSON string into one that holds its text in Base64.
func encodeBlob(spelt spelling, quoted []byte) ([]byte, error) {
	content, err := spelt.encode(nil, jsonscan.AppendUnescaped(nil, jsonscan.View(quoted[1:len(quoted)-1])))
	out := make([]byte, base64.StdEncoding.EncodedLen(len(content))+2)
	base64.StdEncoding.Encode(out[1:len(out)-1], content)
	out[0], out[len(out)-1] = '"', '"'
	return out, err
}
