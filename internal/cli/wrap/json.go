package wrap

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// readJSON allows comments and trailing commas.
func readJSON(data []byte) (*value, error) {
	root, err := hujson.Parse(data)
	if err != nil {
		message := strings.TrimPrefix(err.Error(), "hujson: ")
		if position, _, quotesValue := strings.Cut(message, "invalid literal"); quotesValue { // which may be a password
			message = position + `invalid value; text needs double quotes, and a backslash in it is written \\`
		}
		return nil, fmt.Errorf("the file is not JSON: %s", message)
	}
	return fromJSON(root), nil
}

func fromJSON(parsed hujson.Value) *value {
	v := &value{start: parsed.StartOffset, end: parsed.EndOffset, next: parsed.EndOffset + len(parsed.AfterExtra)}
	switch parsed := parsed.Value.(type) {
	case *hujson.Object:
		v.kind = objectKind
		for _, m := range parsed.Members {
			key := fromJSON(m.Name)
			v.members = append(v.members, member{key.text, fromJSON(m.Value), inJSON, key.start, key.start, key.end})
		}
	case *hujson.Array:
		v.kind = listKind
		for _, element := range parsed.Elements {
			v.elements = append(v.elements, fromJSON(element))
		}
	case hujson.Literal:
		if parsed.Kind() == '"' {
			v.kind, v.text = stringKind, parsed.String()
		} else if parsed.Bool() {
			v.kind = trueKind
		}
	}
	return v
}
