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
	named   idSet // the ID that must be named before it, if any
	isValid func(id string) bool
}

// idLayouts files the layouts by the length of their first word, so that most words meet none.
var idLayouts = func() (byLength [19][]idLayout) {
	for n, id := range nationalIDs {
		file := func(layouts string, named idSet) {
			for layout := range strings.FieldsFuncSeq(layouts, func(r rune) bool { return r == '|' }) {
				length := strings.IndexAny(layout+" ", " .-")
				byLength[length] = append(byLength[length], idLayout{layout, named, id.isValid})
			}
		}
		file(id.alone, 0)
		file(id.named, 1<<n)
	}
	return byLength
}()

// An idSet has a bit for each of nationalIDs.
type idSet uint64

type idWording struct {
	text string
	id   idSet
}

// idWordings files the words that name IDs by their first bytes, without the bit that makes a letter small.
var idWordings = func() (byLead [256][]idWording) {
	for n, id := range nationalIDs {
		for word := range strings.FieldsFuncSeq(id.words, func(r rune) bool { return r == '|' }) {
			byLead[word[0]&^0x20] = append(byLead[word[0]&^0x20], idWording{word, 1 << n})
		}
	}
	return byLead
}()

// nationalID records the ID whose first word is text[start:wordEnd], if there is one. It returns its end, or 0.
func (s *scanner) nationalID(start, wordEnd int) int {
	if wordEnd-start >= len(idLayouts) {
		return 0
	}
	if wordEnd-start < shortestWhole && !s.isGrouped(wordEnd) {
		return 0
	}
	named, tried := ^idSet(0), "" // which IDs may be named, and the last layout that fitted, which several may share
	for i := range idLayouts[wordEnd-start] {
		l := &idLayouts[wordEnd-start][i]
		end := start + len(l.layout)
		if l.named&^named != 0 || end > len(s.text) || end > wordEnd && l.layout[wordEnd-start] != s.text[wordEnd] {
			continue
		}
		if l.layout != tried && (chars.IsAlnum(s.byteAt(end)) || !fits(s.text[start:end], l.layout) || !s.standsApart(start, end)) {
			continue
		}
		if tried == "" {
			named = s.namedBefore(start)
		}
		if tried = l.layout; l.named&^named == 0 && l.isValid(separators.Replace(s.text[start:end])) {
			return s.found(start, end, NationalID)
		}
	}
	return 0
}

// shortestWhole is the length of the shortest first word that a layout may have with no groups of digits after it.
const shortestWhole = len("########")

var groupBytes = chars.NewSet(chars.Digits + " .-")

// isGrouped reports whether separators and digits follow a first word that ends at i, as far as they do in every layout with a short one.
func (s *scanner) isGrouped(i int) bool {
	const least = len(".##.###")
	return i+least <= len(s.text) && chars.IsDigit(s.text[i+1]) && groupBytes.All(s.text[i:i+least])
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

// namedBefore returns the IDs whose words start shortly before i, with no number between.
func (s *scanner) namedBefore(i int) (named idSet) {
	const reach = 40
	for at := i - 1; at >= max(0, i-reach) && !chars.IsDigit(s.text[at]); at-- {
		s.work++
		for _, word := range idWordings[s.text[at]&^0x20] {
			if end := at + len(word.text); end <= i && !chars.IsLetter(s.byteAt(at-1)) && spells(s.text[at:end], word.text) {
				named |= word.id
			}
		}
	}
	return named
}

// spells is [strings.EqualFold], but spares Chinese, which has no case, a search of Unicode's tables.
func spells(text, word string) bool {
	return text == word || word[0] < 0xE0 && strings.EqualFold(text, word)
}

// standsApart reports whether text[start:end] is no part of a longer code, such as INV-36269987E.
func (s *scanner) standsApart(start, end int) bool {
	joins := func(mark, beyond byte) bool { return chars.OneOf(rune(mark), "-_.") && chars.IsAlnum(beyond) }
	return !joins(s.byteAt(start-1), s.byteAt(start-2)) && !joins(s.byteAt(end), s.byteAt(end+1))
}
