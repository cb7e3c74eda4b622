package judge

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A sighting is a value that has the shape of personal data.
type sighting struct {
	under                *label // of the value that it is in
	label                string // its text
	ofPerson             bool   // that label mostly holds a person's name
	amounts              bool   // that value's column holds amounts
	value, before, after string
	around               string // the labelled value that it is in, or else the whole text
	shape                detect.Kind
	whole                bool // it is all of the labelled value around it
	inCode               bool
	inCatalogue          bool // of a name: the document lists the names of things
	fragment             bool // of a name: the words around it are no sentence
}

// A shapeVeto spares a sighting. Its examples are texts with one value of the shape.
type shapeVeto struct {
	name          string
	shapes        detect.Kind
	applies       func(*sighting) bool
	spares, masks []string
}

var threadHeader = regexp.MustCompile(`^(?i:[a-z-]*message-id|in-reply-to|references): *<`)

var shapeVetoes = []shapeVeto{
	{
		name: "in a column of amounts", shapes: detect.Phone | detect.Card,
		applies: func(s *sighting) bool { return s.amounts && s.whole },
		spares:  []string{"a,b\nx,15820481735\ny,2048173500\nz,138204817350"},
		masks:   []string{"a,b\nx,15820481735\ny,13820481735\nz,20481735"},
	},
	{
		name: "labelled as another kind of number", shapes: detect.Phone | detect.Card | detect.SSN | detect.IP,
		applies: func(s *sighting) bool {
			return s.whole && s.label != "" && isBareNumber(s.value) && detect.Unlikely(s.label)&s.shape != 0
		},
		spares: []string{"order_no,state\n13812345678,paid", "name,version\nx,31.2.33.4"},
		masks:  []string{"login,state\n13812345678,paid"},
	},
	{
		name: "a number in a program", shapes: detect.Phone | detect.Card,
		applies: func(s *sighting) bool {
			return s.inCode && chars.Decimal.All(s.value) && (s.after == "" || chars.OneOf(rune(s.after[0]), ",;)]}\n\r")) &&
				strings.Count(lastLine(s.before), `"`)%2 == 0 && !strings.ContainsAny(lastLine(s.before), "'/#")
		},
		spares: []string{"package a\nconst seed = 15820481735\n"},
		masks:  []string{"package a\nconst to = \"15820481735\"\n"},
	},
	{
		name: "the ID of a message or an event", shapes: detect.Email,
		applies: isMessageID,
		spares:  []string{"7kq2m9d0aa41c8e5b3h6t1v0zz@google.com", "Message-ID: <CAF1234@mail.example.com>", `<img src="cid:logo@example.com">`},
		masks:   []string{"13812345678@qq.com"},
	},
	{
		name: "the login in a link", shapes: detect.Email,
		applies: func(s *sighting) bool { return strings.HasSuffix(s.before, "://") && strings.HasPrefix(s.after, "/") },
		spares:  []string{"git clone https://nora@git.example.com/app"},
		masks:   []string{"https://example.com/u/nora@example.com/orders"},
	},
	{
		name: "an expression", shapes: detect.Email,
		applies: func(s *sighting) bool { return strings.HasSuffix(s.before, "$") || strings.HasSuffix(s.before, "{@") },
		spares:  []string{"git config user.email $ACTOR@users.example.com", "status = ${@com.example.State@OPEN.code}"},
		masks:   []string{"{nora@example.com}"},
	},
	{
		name: "a package's version", shapes: detect.IP,
		applies: func(s *sighting) bool {
			line, bracketed := strings.CutSuffix(lastLine(s.before), " (")
			name := strings.TrimLeft(line, " ")
			return bracketed && name != line && !strings.ContainsAny(name, " .:")
		},
		spares: []string{"specs:\n    language_server (3.17.0.3)"},
		masks:  []string{"from db.example.com (3.17.0.3)"},
	},
	{
		name: "a placeholder", shapes: detect.Secret,
		applies: func(s *sighting) bool {
			return len(s.value) < longestName && isPlaceholder(&candidate{Claim: lexicon.Claim{Kind: secret}, value: s.value, census: censusOf(s.value)})
		},
		spares: []string{"postgres://app:%s@db/x"},
		masks:  []string{"postgres://app:hunter2@db/x"},
	},
	{
		name: "in a drawing", shapes: detect.IP | detect.Phone | detect.Card,
		applies: func(s *sighting) bool {
			return (s.label == "d" && !s.whole || s.label == "points" || s.label == "viewBox") && isDrawing(s.around)
		},
		spares: []string{`<path d="M3.46,0,0,1,2.749-3.28.44.44,0,0"/>`},
		masks:  []string{`<host ip="3.28.44.44"/>`},
	},
	{
		name: "assigned to", shapes: Street | ProseName,
		applies: func(s *sighting) bool { return strings.HasPrefix(s.after, "=") },
		spares:  []string{"so set Hans=3 there"},
		masks:   []string{"so set Hans to work"},
	},
	{
		name: "part of an identifier", shapes: ProseName,
		applies: func(s *sighting) bool {
			return chars.IsLetter(s.value[0]) && (isJoined(s.before, "") && !strings.HasSuffix(s.before, ".") || !strings.Contains(s.value, " ") && (isJoined("", s.after) || chars.IsLower(s.value[0]))) || isShouted(s)
		},
		spares: []string{"we use zh-Hans here", "the LETTER NGO SIGN is odd"},
		masks:  []string{"so ask Hans about it", "so ask NGO about it"},
	},
	{
		name: "a word that also shows in code", shapes: ProseName,
		applies: showsInCode,
		spares:  []string{"we built Hans for you: npm install hans", "we built Hans for you: make a HansProvider"},
		masks:   []string{"so ask Hans at hans@example.com"},
	},
	{
		name: "unlike a name", shapes: ProseName,
		applies: func(s *sighting) bool {
			isLoneWord := s.fragment && s.value[0] < utf8.RuneSelf && !strings.Contains(s.value, " ")
			return isLoneWord || strings.HasPrefix(s.after, "某") || !isChinese(s.value) && (endsInAcronym(s.value) || isSpeltAsProduct(s.value))
		},
		spares: []string{"it runs on Travis CI", "<h1>Hans</h1>"},
		masks:  []string{"it is for Nora Quill MD", "<b>Nora Quill</b>"},
	},
	{
		name: "part of what a thing is called", shapes: ProseName,
		applies: callsThing,
		spares:  []string{"product: The lamp by Nora Quill"},
		masks:   []string{"note: The lamp is for Nora Quill"},
	},
	{
		name: "in a list of things", shapes: ProseName,
		applies: func(s *sighting) bool { return s.inCatalogue && !isInSentence(s) },
		spares:  []string{strings.Repeat("Upper Valley (North Coast)\n", 12) + "Nora Quill (North Coast)"},
		masks:   []string{strings.Repeat("Upper Valley (North Coast)\n", 12) + "We asked Nora Quill"},
	},
	{
		name: "a place", shapes: ProseName,
		applies: isPlace,
		spares:  []string{"We fly to Santa Clara"},
		masks:   []string{"We fly with Nora Quill"},
	},
}

// shapeVetoesFor lists the vetoes by the bit of each shape.
var shapeVetoesFor = func() (all [16][]*shapeVeto) {
	for bit := range all {
		for i := range shapeVetoes {
			if shapeVetoes[i].shapes>>bit&1 != 0 {
				all[bit] = append(all[bit], &shapeVetoes[i])
			}
		}
	}
	return all
}()

var drawingBytes = chars.NewSet(chars.Digits + " ,.-+\n\teEMmLlHhVvCcSsQqTtAaZz")

// isDrawing reports whether a value starts as SVG's coordinates do: with numbers, and commands of one letter.
func isDrawing(value string) bool {
	value = clip(value, longestValue)
	for i := 2; i < len(value); i++ {
		if chars.Letters.All(value[i-2 : i+1]) {
			return false
		}
	}
	return drawingBytes.All(value) && strings.ContainsAny(value, ",.")
}

func isMessageID(s *sighting) bool {
	local, domain, _ := strings.Cut(s.value, "@")
	switch {
	case len(local) >= 24 && censusOf(local).digits >= 6 && !strings.ContainsAny(local, ".+"), strings.Contains(domain, ".calendar."):
		return true
	case s.under.term.Is(lexicon.MessageID), s.label == "UID" && hasDigit(local), strings.HasSuffix(s.before, "cid:"):
		return true
	}
	return strings.Contains(s.before[max(0, len(s.before)-longestName):], "<") && threadHeader.MatchString(lastLine(s.before))
}

// isInSentence reports whether an everyday word in small letters is beside the value, or the value is not in Latin letters.
func isInSentence(s *sighting) bool {
	before, after := strings.TrimRight(lastLine(s.before), " :"), strings.TrimPrefix(s.after, " ")
	previous, next := before[chars.Letters.SkipBack(before, len(before)):], after[:chars.Letters.Skip(after, 0)]
	isEveryday := func(word string) bool {
		return len(word) > 1 && chars.IsLower(word[0]) && !lexicon.LookUp(word).Has(lexicon.Particle)
	}
	return isEveryday(previous) || isEveryday(next) || s.ofPerson || chars.IsWide(firstRune(s.value))
}

// isPlace is true of Santa Clara, and of a foreign town in Chinese, which ends as 哈里斯堡 does.
func isPlace(s *sighting) bool {
	endings := []string{"堡", "维尔", "斯坦", "尼亚", "伯勒"}
	return len(s.value) > 3*lexicon.HanSize && chars.SuffixAmong(s.value, endings...) != "" || chars.PrefixAmong(s.after, endings...) != "" ||
		lexicon.LookUp(s.value).Has(lexicon.Place)
}

// showsInCode reports whether a name of one word is nearby in small letters too, or starts an identifier
// such as HansProvider. Then it is a product's, or else a login that shows it anyway.
func showsInCode(s *sighting) bool {
	const nearby = 4096
	word, _, _ := strings.Cut(s.value, "-")
	if len(word) > longestName || !chars.Letters.All(word) || !chars.IsUpper(word[0]) {
		return false
	}
	var buffer [longestName]byte
	for i := range len(word) {
		buffer[i] = word[i] | 0x20
	}
	lower := string(buffer[:len(word)])
	for _, text := range [...]string{s.before[max(0, len(s.before)-nearby):], clip(s.after, nearby)} {
		for before, after, found := strings.Cut(text, lower); found; before, after, found = strings.Cut(after, lower) {
			if !chars.IsLetter(byteAt(before, len(before)-1)) && !chars.IsLower(byteAt(after, 0)) && !strings.Contains(after[:email(clip(after, longestName))], "@") {
				return true
			}
		}
		for _, after, found := strings.Cut(text, word); found; _, after, found = strings.Cut(after, word) {
			if chars.IsUpper(byteAt(after, 0)) && chars.IsLower(byteAt(after, 1)) {
				return true
			}
		}
	}
	return false
}

// isSpeltAsProduct is true of IB TWS, Phoenix LiveView and apollo-portal, and false of LI WEI and Ann MacDonald.
func isSpeltAsProduct(value string) bool {
	acronyms := strings.Contains(value, " ")
	for word := range strings.FieldsSeq(value) {
		if last := word[strings.LastIndexByte(word, '-')+1:]; len(last) > 1 && last != word && strings.ToUpper(last) == last && strings.ToUpper(word) != word {
			return true
		}
		rest := word[min(len("Mac")+1, len(word)):]
		if chars.IsLower(word[0]) && strings.Contains(word, "-") || chars.Letters.All(word) && chars.IsLower(byteAt(word, 1)) && strings.ContainsAny(rest, chars.Upper) {
			return true
		}
		acronyms = acronyms && len(word) <= 4 && chars.Letters.All(word) && !strings.ContainsAny(word, chars.Lower) && !lexicon.LookUp(word).Has(lexicon.ShortSurname)
	}
	return acronyms
}

// isShouted reports whether the value is in capitals, as a word beside it is, so that its own say nothing.
func isShouted(s *sighting) bool {
	if !chars.IsUpper(s.value[0]) {
		return false
	}
	isShout := func(word string) bool {
		return len(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool { return !chars.IsUpper(r) })
	}
	before, after := strings.TrimRight(lastLine(s.before), " -|"), strings.TrimLeft(clip(s.after, longestName), " -|")
	return !strings.ContainsFunc(s.value, unicode.IsLower) &&
		(isShout(before[chars.Letters.SkipBack(before, len(before)):]) || isShout(after[:chars.Letters.Skip(after, 0)]))
}

// lastLine returns the end of the last line of text.
func lastLine(text string) string {
	text = text[max(0, len(text)-longestValue):]
	return text[strings.LastIndexByte(text, '\n')+1:]
}
