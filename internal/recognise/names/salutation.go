package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// In any language, a letter names its reader after its greeting and its writer after its farewell.

var (
	greetings = wordSet(`Hi Hello Hey Dear Hallo Liebe Lieber Moin Servus Bonjour Bonsoir Salut Cher Chère Hola Estimado Estimada Querido
		Querida Olá Oi Prezado Prezada Caro Cara Ciao Gentile Buongiorno Beste Hoi Geachte Halo Hai Hej Hei`)
	// farewells holds the last word of each.
	farewells = wordSet(`best regards thanks cheers sincerely wishes yours faithfully thx grüße grüßen grüsse grüssen gruß gruss lg vg mfg
		cordialement amicalement salutations saludos saludo atentamente gracias atenciosamente abraços abraço obrigado obrigada
		cumprimentos saluti grazie groet groeten salam hilsen hälsningar mvh`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// appendSaluted appends the names in "Hola Lucía," and on the line after "Best,".
func appendSaluted(dst []Span, text string) []Span {
	const longestLine = 40 // of a farewell or a signature
	afterFarewell := false
	for start := 0; start < len(text); {
		line, _, _ := strings.Cut(text[start:], "\n")
		words := strings.TrimLeft(line, "> \t-")
		at, first := start+len(line)-len(words), words[:max(0, strings.IndexByte(words[:min(len(words), 12)], ' '))]
		start, words = start+len(line)+1, strings.TrimRight(words, " \r")
		switch {
		case words == "":
			continue
		case afterFarewell && len(words) < longestLine && isNameAlone(words):
			dst = append(dst, Span{Start: at, End: at + len(words)})
		case greetings[first] && len(words) > len(first):
			name := words[len(first)+1:]
			if end := strings.IndexAny(name[:min(len(name), longestLine)], ",!"); end > 0 && isNameAlone(name[:end]) {
				dst = append(dst, Span{Start: at + len(first) + 1, End: at + len(first) + 1 + end})
			}
		}
		afterFarewell = len(words) < longestLine && isFarewell(strings.TrimRight(words, ",!."))
	}
	return dst
}

func isFarewell(line string) bool {
	var buffer [24]byte
	last := append(buffer[:0], line[max(strings.LastIndexByte(line, ' ')+1, len(line)-len(buffer)):]...)
	if len(last) > 0 && chars.IsUpper(last[0]) {
		last[0] |= 0x20
	}
	return farewells[string(last)] && strings.Count(line, " ") < 4
}

// isNameAlone reports whether text is capitalised words, of which the first is a listed given name and the rest could be names.
func isNameAlone(text string) bool {
	end := 0
	for word := range latin.Words(embedded, text) {
		first, size := utf8.DecodeRuneInString(text[word.Start:])
		fits := word.Listed || end > 0 && (word.Accessory || word.Surname || !word.Ambiguous)
		if !fits || !unicode.IsUpper(first) || word.Start > end+len(". ") || end == 0 && chars.IsUpper(text[min(len(text)-1, word.Start+size)]) {
			return false
		}
		end = word.End
	}
	return end == len(text)
}

const (
	// notNames end the words before 様 and さん that name nobody, as in 仕様 and お客様.
	notNames       = "仕同模多客皆奥神王有異一貴者長員社人主母父兄姉娘嬢様々屋店先"
	koreanSurnames = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민"
)

// appendHonoured appends the names before a Japanese or Korean honorific: 山田様, 김민수 고객님.
func appendHonoured(dst []Span, text string) []Span {
	const size = len("字")
	for _, honorific := range [...]string{"様", "さん", "님", " 씨"} {
		for at := 0; ; {
			i := strings.Index(text[at:], honorific)
			if i < 0 {
				break
			}
			from := max(at, at+i-8*size)
			before := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(text[from:at+i], "고객"), "회원"), " ")
			at += i + len(honorific)
			if name := honoured(before); name != "" {
				dst = append(dst, Span{Start: from + len(before) - len(name), End: from + len(before)})
			}
		}
	}
	return dst
}

// honoured returns the name that ends text, or "".
func honoured(text string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	if chars.IsHan(last) {
		name := text[len(strings.TrimRightFunc(text, chars.IsHan)):]
		if n := utf8.RuneCountInString(name); n >= 2 && n <= 5 && !chars.OneOf(last, notNames) {
			return name
		}
		return ""
	}
	name := text[len(strings.TrimRightFunc(text, func(r rune) bool { return unicode.Is(unicode.Hangul, r) })):]
	if first, _ := utf8.DecodeRuneInString(name); len(name) == len("홍길동") && chars.OneOf(first, koreanSurnames) && !chars.OneOf(last, "자사장") {
		return name
	}
	return ""
}
