package street

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Japanese, Korean and Russian addresses are regular enough for a pattern, which is tried only around a word that each must have.
var patterns = []struct {
	anchors []string
	address func() *regexp.Regexp
}{
	{
		[]string{"県", "東京都", "北海道", "大阪府", "京都府"},
		compileLater(`(?:東京都|北海道|大阪府|京都府|\p{Han}{2,3}県)[\p{Han}\p{Hiragana}ケヶ]{1,8}[市区町村郡][\p{Han}\p{Katakana}がの]{0,10}` +
			`[0-9０-９]+(?:(?:丁目|番地?|[-－−])[0-9０-９]+){1,3}号?`),
	},
	{
		[]string{"구 ", "군 ", "시 "},
		compileLater(`(?:\p{Hangul}{1,6}[도시군구] ){1,3}\p{Hangul}{1,8}\d{0,3}(?:로|길)(?: ?\d+번?길)? \d+(?:-\d+)?(?:,? \d+동)?(?:,? \d+호)?`),
	},
	{
		[]string{"ул.", "улица ", "пр-т", "проспект ", "пер."},
		compileLater(`(?:ул\.|улица|пр-т\.?|проспект|пер\.) ?[А-Я\d][\p{Cyrillic}\d.-]*(?: [А-Я][\p{Cyrillic}-]+)?,? (?:д\. ?|дом )?\d+[а-я]?(?:/\d+)?` +
			`(?:,? (?:корп|стр|кв|оф)\. ?\d+)*`),
	},
}

func compileLater(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// AppendByPattern appends the Japanese, Korean and Russian addresses in text to dst, in no order.
func AppendByPattern(dst []model.Span, text string) []model.Span {
	const before, after = 24, 120 // bytes
	for _, p := range patterns {
		for _, anchor := range p.anchors {
			for at := 0; ; {
				i := chars.Index(text[at:], anchor)
				if i < 0 {
					break
				}
				from, to := max(at, at+i-before), min(len(text), at+i+after)
				at += i + len(anchor)
				if !strings.ContainsAny(text[at:to], "0123456789０１２３４５６７８９") {
					continue
				}
				if found := p.address().FindStringIndex(text[from:to]); found != nil {
					dst, at = append(dst, model.Span{Start: from + found[0], End: from + found[1]}), max(at, from+found[1])
				}
			}
		}
	}
	return dst
}
