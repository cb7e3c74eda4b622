// Package detect finds personal data and secrets in text by their shape.
package detect

import "strings"

// Kind is a set of kinds of value.
type Kind uint16

// The kinds of value that Scan finds.
const (
	Email Kind = 1 << iota
	Phone
	CNID
	Card
	IBAN
	SSN
	IP
	CNAddress
	Secret
	All = Email | Phone | CNID | Card | IBAN | SSN | IP | CNAddress | Secret
)

// Span is one value: text[Start:End], on rune boundaries.
type Span struct {
	Start, End int
	Kind       Kind
}

// Scan appends the values of the given kinds to dst, in order and without overlap.
// So far it finds plain email addresses and mainland mobile numbers.
func Scan(dst []Span, text string, kinds Kind) []Span {
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-@*", text[i]) >= 0 {
			i++
		}
		word := strings.TrimRight(text[start:i], ".")
		local, domain, _ := strings.Cut(word, "@")
		switch {
		case strings.Contains(word, "*"):
		case kinds&Email != 0 && local != "" && strings.Contains(domain, "."):
			dst = append(dst, Span{start, start + len(word), Email})
		case kinds&Phone != 0 && len(word) == 11 && word[0] == '1' && strings.Trim(word, "0123456789") == "":
			dst = append(dst, Span{start, start + len(word), Phone})
		}
	}
	return dst
}
