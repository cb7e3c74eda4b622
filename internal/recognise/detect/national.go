package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A nationalID is a number that a country gives each person. In a layout, # is a digit, A a capital and ? either.
// One number in ten or so passes a checksum by chance, so a layout that other numbers have too needs a word before it.
type nationalID struct {
	name         string
	alone, named string // layouts, parted by |
	words        string // in small letters, parted by |
	isValid      func(id string) bool
	example      string
}

var nationalIDs = []nationalID{
	{"Belgium: national number", "##.##.##-###.##", "###########", "rijksregister|registre national|niss", isBelgianNumber, "86.05.14-969.64"},
	{"Brazil: CPF", "###.###.###-##", "###########", "cpf", isCPF, "017.018.875-25"},
	{"France: NIR", "# ## ## ## ### ### ##", "###############", "nir|sécu|secu|insee", isNIR, "1 85 05 71 972 530 51"},
	{"Germany: tax ID", "", "###########|## ### ### ###", "steuer|idnr|identifikationsnummer", isGermanTaxID, "80396257886"},
	{"India: Aadhaar", "", "############|#### #### ####|####-####-####", "aadhaar|aadhar|uidai|आधार", isAadhaar, "4697 2165 2951"},
	{"India: PAN", "AAAAA####A", "", "", func(id string) bool { return id[3] == 'P' }, "BNZPM2501F"},
	{"Indonesia: NIK", "", "################", "nik|ktp|kependudukan", isNIK, "3171011305840009"},
	{"Italy: codice fiscale", "AAAAAA##A##A###A", "", "", isCodiceFiscale, "RSSMRA87T10A334P"},
	{"Japan: My Number", "", "############|#### #### ####|####-####-####", "マイナンバー|個人番号|my number", isMyNumber, "010457879500"},
	{"Korea: resident number", "######-#######", "#############", "주민|등록번호", isKoreanNumber, "870518-1339459"},
	{"Mexico: CURP", "AAAA######AAAAAA?#", "", "", isCURP, "GOML810513HDFRRN05"},
	{"Netherlands: BSN", "", "#########|####.##.###", "bsn|burgerservice|sofi", isBSN, "570789497"},
	{"Portugal: NIF", "", "#########|### ### ###", "nif|contribuinte", isPortugueseNIF, "229325513"},
	{"Russia: INN", "", "############", "инн", isINN, "778937731103"},
	{"Russia: SNILS", "###-###-### ##|###-###-###-##", "###########", "снилс|snils", isSNILS, "112-233-445 95"},
	{"Spain: DNI and NIE", "########A|########-A|##.###.###-A|A#######A|A-#######-A", "", "", isDNI, "36269987E"},
}

type idLayout struct {
	layout  string
	words   []string // of which one must come before it, if there are any
	isValid func(id string) bool
}

// idLayouts files the layouts by the length of their first word, so that most words meet none.
var idLayouts = func() (byLength [19][]idLayout) {
	for _, id := range nationalIDs {
		file := func(layouts string, words []string) {
			for layout := range strings.FieldsFuncSeq(layouts, func(r rune) bool { return r == '|' }) {
				length := strings.IndexAny(layout+" ", " .-")
				byLength[length] = append(byLength[length], idLayout{layout, words, id.isValid})
			}
		}
		file(id.alone, nil)
		file(id.named, strings.Split(id.words, "|"))
	}
	return byLength
}()

// nationalID records the ID whose first word is text[start:wordEnd], if there is one. It returns its end, or 0.
func (s *scanner) nationalID(start, wordEnd int) int {
	if wordEnd-start >= len(idLayouts) {
		return 0
	}
	// Every layout goes on past a short first word, with a separator.
	if isShort := wordEnd-start < len("########"); isShort && !chars.OneOf(rune(s.byteAt(wordEnd)), " .-") {
		return 0
	}
	tried := "" // the last layout that fitted, which several countries may share
	for i := range idLayouts[wordEnd-start] {
		l := &idLayouts[wordEnd-start][i]
		end := start + len(l.layout)
		if end > len(s.text) || end > wordEnd && l.layout[wordEnd-start] != s.text[wordEnd] {
			continue
		}
		if l.layout != tried && (chars.IsAlnum(s.byteAt(end)) || !fits(s.text[start:end], l.layout) || !s.standsApart(start, end)) {
			continue
		}
		tried = l.layout
		// With no separators to take out, the checksum is quicker than looking for the words. Any phone number has such a layout.
		if end == wordEnd && !l.isValid(s.text[start:end]) || l.words != nil && !s.follows(start, l.words) {
			continue
		}
		if l.isValid(separators.Replace(s.text[start:end])) {
			return s.found(start, end, NationalID)
		}
	}
	return 0
}

func fits(text, layout string) bool {
	for i := range len(layout) {
		c := text[i]
		sort := c
		if chars.IsDigit(c) {
			sort = '#'
		} else if chars.IsUpper(c) {
			sort = 'A'
		}
		if sort != layout[i] && layout[i] != '?' || c == '#' {
			return false
		}
	}
	return true
}

var separators = strings.NewReplacer(" ", "", ".", "", "-", "")

// follows reports whether one of the words starts shortly before i, with no number between.
func (s *scanner) follows(i int, words []string) bool {
	const reach = 40
	from := i
	for from > max(0, i-reach) && !chars.IsDigit(s.text[from-1]) {
		from--
	}
	s.work += i - from
	for _, word := range words {
		for at := from; at+len(word) <= i; at++ {
			mayMatch := s.text[at]|0x20 == word[0]|0x20 && !chars.IsLetter(s.byteAt(at-1))
			if mayMatch && strings.EqualFold(s.text[at:at+len(word)], word) {
				return true
			}
		}
	}
	return false
}

// standsApart reports whether text[start:end] is no part of a longer code, such as INV-36269987E.
func (s *scanner) standsApart(start, end int) bool {
	joins := func(mark, beyond byte) bool { return chars.OneOf(rune(mark), "-_.") && chars.IsAlnum(beyond) }
	return !joins(s.byteAt(start-1), s.byteAt(start-2)) && !joins(s.byteAt(end), s.byteAt(end+1))
}
