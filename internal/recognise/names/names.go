// Package names finds people's names and street addresses in English and Chinese prose.
//
// Names come from a small linear model, which internal/cmd/train builds. Only a program that calls
// one of the functions for names links it. Everything here is safe for concurrent use and takes linear time.
package names

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/recognise/names/han"
	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/recognise/names/street"
	"github.com/mcphook/mcphook/internal/text/chars"
)

//go:embed model.bin
var embedded model.Model

// Span is text[Start:End].
type Span = model.Span

// Setting is how sure the model must be of a name.
type Setting uint8

const (
	// Broad is for text that is known to speak of people.
	Broad Setting = iota
	// Strict is for any prose.
	Strict
)

var thresholds = [...]model.Thresholds{
	Broad:  {Full: 0.3, Short: 0.3, Listed: 0.3, ShortListed: 0.3},
	Strict: {Full: 0.76, Short: 0.85, Listed: 0.3, ShortListed: 0.66},
}

// AppendNames appends the names in text to dst, in order and without overlap.
// Titles and possessive endings stay outside them. It allocates only to grow dst.
func AppendNames(dst []Span, text string, s Setting) []Span {
	base := len(dst)
	dst = find(dst, text, &model.Lattice{Model: embedded, Thresholds: thresholds[s]})
	if s == Strict {
		dst = dst[:base+len(slices.DeleteFunc(dst[base:], func(name Span) bool { return isGuess(text, name) }))]
	}
	if dst = appendSaluted(dst, text); mayBeForeign(text) {
		dst = appendHonoured(dst, text)
	}
	return dst[:base+len(Merge(dst[base:], text))]
}

// foreignLeads are the first bytes of Cyrillic, of Hangul and of the Japanese characters that start what is looked for.
var foreignLeads = chars.NewSet("\xD1\xE3\xE5\xE6\xE7\xEA\xEB\xEC")

func mayBeForeign(text string) bool { return foreignLeads.Find(text, 0) < len(text) }

// isGuess reports whether a name was found in a language that the model does not know, and nothing else bears it out.
func isGuess(text string, name Span) bool {
	const reach = 8 * len("字")
	before, after := text[max(0, name.Start-reach):name.Start], text[name.End:min(len(text), name.End+reach)]
	if first, _ := chars.First(text[name.Start:]); chars.IsHan(first) {
		isJapanese := hasKana(before) || hasKana(after)
		return isJapanese && chars.PrefixAmong(strings.TrimPrefix(after, " "), "様", "さん", "さま", "氏", "殿", "くん", "ちゃん") == ""
	} else if unicode.Is(unicode.Cyrillic, first) {
		return false
	}
	if latin.IsAmidEnglish(embedded, text, name) || latin.IsListed(embedded, text[name.Start:name.End]) {
		return false
	}
	before = strings.TrimRight(before, ". ")
	return !slices.Contains(honorifics, before[strings.LastIndexByte(before, ' ')+1:])
}

var honorifics = strings.Fields("Herr Herrn Frau Monsieur Madame M Mme Señor Señora Sr Sra Senhor Senhora Signor Signora Sig Dott Dhr Mevr heer mevrouw Bapak Pak Ibu Dr")

var kanaLeads = chars.NewSet("\xE3")

// hasKana first looks for the byte that kana start with, which is much quicker than decoding.
func hasKana(text string) bool {
	for i := kanaLeads.Find(text, 0); i < len(text); i = kanaLeads.Find(text, i+1) {
		if r, _ := chars.First(text[i:]); r >= 'ぁ' && r <= 'ヺ' {
			return true
		}
	}
	return false
}

// AppendLogins appends the names that identifiers spell, as yusuf_rossi_9620 and Nils_Brook_Contract.pdf do.
func AppendLogins(dst []Span, text string) []Span { return latin.AppendLogins(dst, embedded, text) }

// AppendAddresses appends the street addresses in text to dst, in order and without overlap. Of Chinese
// ones it finds the shortened forms, which package detect does not. It allocates only to grow dst.
func AppendAddresses(dst []Span, text string) []Span {
	base := len(dst)
	if dst = street.Append(dst, text); mayBeForeign(text) {
		dst = street.AppendByPattern(dst, text)
	}
	return dst[:base+len(Merge(dst[base:], text))]
}

func find(dst []Span, text string, lattice *model.Lattice) []Span {
	base := len(dst)
	dst = appendCyrillic(han.Append(latin.Append(dst, text, lattice), text, lattice), text)
	return dst[:base+len(Merge(dst[base:], text))]
}

// Merge sorts spans in place, and joins those that overlap or are the parts of one foreign name in Chinese.
func Merge(spans []Span, text string) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, span := range spans {
		if n := len(merged) - 1; n >= 0 && (span.Start < merged[n].End || isDot(text[merged[n].End:span.Start])) {
			merged[n].End = max(merged[n].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func isDot(s string) bool {
	r, size := chars.First(s)
	return size == len(s) && han.IsDot(r)
}

// Read says how much a whole value is like a person's name.
func Read(value string) (r model.Reading) {
	const longest = 80 // bytes
	if len(value) > longest {
		return r
	}
	for word := range latin.Words(embedded, value) {
		if word.Accessory {
			continue
		}
		if r.First, r.Last = cmp.Or(r.First, word.Sort), word.Sort; word.Sort >= model.Word {
			r.Everyday++
		}
	}
	if strings.IndexByte(value, capitalLead) >= 0 {
		first, _, _ := strings.Cut(value, " ")
		r.First, r.Last = sortInCyrillic(first), sortInCyrillic(value[strings.LastIndexByte(value, ' ')+1:])
	}
	r.Chance = chance(value)
	return r
}

func chance(value string) float64 {
	var buffer [8]Span
	lattice := model.Lattice{Model: embedded, Thresholds: model.Thresholds{Full: 0.02, Short: 0.02, Listed: 0.02, ShortListed: 0.02}}
	spans := find(buffer[:0], value, &lattice)
	at := 0
	for _, span := range spans {
		if !onlyAccessories(value[at:span.Start]) {
			return 0
		}
		at = span.End
	}
	if len(spans) == 0 || !onlyAccessories(value[at:]) {
		return 0
	}
	return max(0, 1-lattice.Doubt)
}

// onlyAccessories reports whether text has nothing but punctuation and what goes with a name, such as a title.
func onlyAccessories(text string) bool {
	if strings.ContainsFunc(text, chars.IsHan) {
		return han.IsTitle(embedded, chars.Trim(text))
	}
	for word := range latin.Words(embedded, text) {
		if !word.Accessory {
			return false
		}
	}
	return true
}
