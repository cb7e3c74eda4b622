package street

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// role is a set of parts that a word can play in or beside an address.
type role uint16

const (
	road      role = 1 << iota // ends the name of a street and little else
	way                        // does too, but is also an everyday word
	feature                    // seldom does
	leading                    // starts the name of a street: Rue, Via
	trailing                   // ends one, before the number: Straße, utca
	compass                    // North, SW
	unit                       // Apt, Suite
	link                       // may be in a street's name without a capital: de, of
	everyday                   // is not in a street's name: the, minutes
	short                      // may have a dot
	pointer                    // may lead to an address: at, to
	announcer                  // says that an address follows
	box                        // of a post office
	side                       // of a landing, in Danish
	house                      // ends the name of one
	country                    // is in the name of one that often ends an address
)

var roles = sync.OnceValue(func() *dict.Dict[role] {
	all := map[string]role{}
	for r, words := range map[role]string{
		road: `street st avenue ave av road rd boulevard blvd parkway pkwy highway hwy expressway expy freeway fwy
			turnpike tpke crescent cres ln broadway esplanade causeway mews embarcadero alameda`,
		way: `lane drive dr way court ct place pl square sq terrace ter tce plaza plz circle cir alley aly trail trl
			close gardens gdns grove parade pde quay wharf promenade circuit cct crossing xing embankment cl`,
		feature: `row walk loop pike park hill hills view vista green rise vale gate yard path pass point run ridge cove bend
			heights center centre mall market circus common commons landing creek manor meadow meadows village estate estates
			bridge boardwalk approach bypass chase croft end fields glen harbor harbour hollow junction mount pier
			passage route spur strand trace valley woods concourse arcade crest dock building tower station summit port ports
			falls forest fork forks island junctions knoll lake lakes lodge mill mills mission mountain oval pines plains prairie
			ranch rapids river shore shores spring springs union viaduct ville wall wells canyon cliff brook bluff beach bay`,
		leading: `rue avenue av boulevard bd allée allee chemin impasse quai cours via viale corso piazza piazzale vicolo largo strada
			calle avenida avda paseo camino carrer carretera plaza rua travessa praça estrada ul ulica aleja jalan lorong place route`,
		trailing: `straße strasse str weg platz allee gasse ring damm ufer straat laan plein gracht kade gatan gata gate vägen väg
			vej gade vei veien katu tie utca út u tér körút ulice náměstí třída cesta iela gatvė sokak caddesi`,
		compass: `n s e w ne nw se sw north south east west northeast northwest southeast southwest`,
		unit:    `apt apartment suite ste unit flat floor fl room rm building bldg level lot block tower space shop no psc`,
		link:    `de del della dei di da do dos das du des la las le les los el l d of the van von der den am an y and`,
		everyday: `a an the and or but of in on at to for from with by as is are was were be been it its this that these those
			my your his her our their i you he she we they not no if than then so per more other has have had will can
			am pm second seconds minute minutes min mins hour hours hr day days week weeks month months year years
			mile miles km meter meters metres foot feet ft inch block blocks lane lanes way star stars percent people times
			kb mb gb tb bit bits byte bytes hard flash usb ssd wheel disk test down up off along across into over via`,
		short: `st ave av rd blvd pkwy hwy expy fwy ln dr ct pl sq ter cir cres str ul avda bd u n s e w ne nw se sw
			apt ste fl rm bldg no mt ft jr`,
		pointer:   `at to from on is`,
		announcer: `address addr located lives live living lived resides reside residing situated moved`,
		box:       `box postfach`,
		side:      `tv th mf`,
		house:     `house cottage cottages farm barn hall rectory vicarage`,
		country: `united states america usa kingdom uk england scotland wales ireland canada australia new zealand germany france
			spain italy netherlands belgium austria switzerland sweden norway denmark finland poland portugal china singapore`,
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] |= r
		}
	}
	return dict.New(all)
})

// compoundEndings end the streets that German, Dutch and the Nordic languages write as one word.
var compoundEndings = [...]string{
	"straße", "strasse", "str", "weg", "platz", "allee", "gasse", "damm", "ufer", "straat", "laan", "plein", "gracht", "kade", "singel",
	"gatan", "vägen", "gränd", "vej", "gade", "veien", "vegen", "gata", "katu", "ntie", "kuja", "stræti", "vegur",
}

// joint is what stands between two words.
type joint uint8

const (
	apart joint = iota // anything else, so that they are not in one address
	space
	comma // with a space after it, since a bare one separates the cells of a table
	newline
)

// A word is letters and digits, with any hyphens, slashes and apostrophes between them.
type word struct {
	start, end int
	joint      joint // on the side that it was read from
	role       role
	capital    bool
	digits     int
}

func (w word) is(r role) bool { return w.role&r != 0 }
func (w word) size() int      { return w.end - w.start }
func (w word) proper() bool   { return w.capital && w.digits == 0 }

func (r reader) text(w word) string { return string(r[w.start:w.end]) }

const maxWord = 40 // bytes

func inWord(c rune) bool {
	if c < utf8.RuneSelf {
		return alphanumeric[c]
	}
	return isAccented(c)
}

func isAccented(c rune) bool { return c < 0x250 && unicode.IsLetter(c) }

func joinsWord(c rune) bool { return c == '-' || c == '/' || c == '\'' || c == '’' }

// wordAt reads the word that starts at i, which is empty if there is none.
func (r reader) wordAt(i int) word {
	end, capital, digits := i, false, 0
letters:
	for at, c := range r[i:min(len(r), i+maxWord)] {
		switch {
		case chars.IsLower(c):
			end = i + at + 1
		case chars.IsDigit(c):
			end, digits = i+at+1, digits+1
		case inWord(c): // the capital may follow a short particle: d'Artois
			end, capital = i+at+utf8.RuneLen(c), capital || at <= 4 && digits == 0 && (at == 0 || !alphanumeric[r[i+at-1]]) && unicode.IsUpper(c)
		case !joinsWord(c) || i+at != end || at == 0:
			break letters
		}
	}
	w := word{start: i, end: end, capital: capital, digits: digits}
	if digits == 0 && end > i {
		w.role = roleOf(string(r[i:end]))
	}
	return w
}

func roleOf(word string) role {
	var lower [12]byte
	if len(word) > len(lower) {
		return 0
	}
	for i := range len(word) {
		if lower[i] = word[i]; chars.IsUpper(lower[i]) {
			lower[i] |= 0x20
		}
	}
	return roles().GetBytes(lower[:len(word)])
}

// jointOf returns the joint that gap is, after a word that may or may not have a dot.
func jointOf(gap string, dotted bool) joint {
	if dotted && strings.HasPrefix(gap, ".") {
		if gap = gap[1:]; gap == "" {
			return space
		}
	}
	switch gap {
	case " ", "  ", noBreakSpace, " #", " # ":
		return space
	case ", ", " , ", ",  ", ", #":
		return comma
	}
	switch strings.TrimRight(gap, " \t") { // the next line may be indented
	case "\n", "\r\n", ",\n", ",\r\n", " \n":
		return newline
	}
	return apart
}

const (
	maxGap       = 4  // bytes
	maxIndent    = 16 // bytes
	noBreakSpace = "\u00A0"
)

func (w word) dotted() bool { return w.is(short) || w.size() == 1 && w.capital }

// next returns the word after w.
func (r reader) next(w word) word {
	reach := maxGap + 1
	for at, c := range r[w.end:min(len(r), w.end+maxGap+maxIndent)] {
		switch {
		case at > reach:
			return word{start: w.end, end: w.end}
		case c == '\n':
			reach += maxIndent
		case inWord(c):
			next := r.wordAt(w.end + at)
			next.joint = jointOf(string(r[w.end:next.start]), w.dotted())
			return next
		}
	}
	return word{start: w.end, end: w.end}
}

// previous returns the word before the one that starts at i.
func (r reader) previous(i int) word {
	from := max(0, i-maxGap-2)
	last := strings.LastIndexFunc(string(r[from:i]), inWord)
	if last < 0 {
		return word{start: i, end: i}
	}
	start := from + last
	for start > 0 && i-start < maxWord && alphanumeric[r[start-1]] { // the usual case of the loop below, but quicker
		start--
	}
	for at := start; at > 0 && i-at < maxWord; {
		c, size := utf8.DecodeLastRuneInString(string(r[:at]))
		if !inWord(c) && (!joinsWord(c) || at != start) {
			break
		}
		if at -= size; inWord(c) {
			start = at
		}
	}
	w := r.wordAt(start)
	if w.end > i {
		return word{start: i, end: i}
	}
	w.joint = jointOf(string(r[w.end:i]), w.dotted() || r.isCompound(w))
	return w
}

func (r reader) isCompound(w word) bool {
	for i := 0; w.proper() && w.size() > 6 && i < len(compoundEndings); i++ {
		if ending := compoundEndings[i]; w.size() > len(ending)+2 && strings.HasSuffix(r.text(w), ending) {
			return true
		}
	}
	return false
}

// isOrdinal reports whether w is like 5th.
func (r reader) isOrdinal(w word) bool {
	if w.digits == 0 || w.digits > 3 || w.size() != w.digits+2 {
		return false
	}
	ending := r.text(w)[w.digits:]
	return strings.EqualFold(ending, "th") || strings.EqualFold(ending, "st") || strings.EqualFold(ending, "nd") || strings.EqualFold(ending, "rd")
}
