package judge

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// These are the tests of the vetoes that say what else a value is. vetoes.go has examples for each.

func hasTooFewDigits(c *candidate) bool {
	least := [lexicon.Kinds]int{phone: 5, id: 4, bank: 6, birthdate: 2, plate: 1}[c.Kind]
	switch {
	case c.Kind == phone && c.digits == len(c.value) && !c.Part:
		least = 7 // a shorter bare number is a count, as in mobile: 48213
	case c.Kind == id && c.upper > 0 && c.spaces == 0 && len(c.value) > 5:
		least = 3
	case c.Kind == plate && c.wide == 1 && c.upper > 4: // a province, and then letters
		least = 0
	case c.Kind == birthdate && c.Part:
		least = 1
	case c.Kind == birthdate && c.digits == len(c.value):
		least = 4
	}
	return c.digits < least
}

var isoDate = regexp.MustCompile(`^(?:19|20)\d\d-\d\d?-\d\d?(?:$|[T ])`)

func isMeasure(c *candidate) bool {
	v := c.value
	if byteAt(v, len("2001")) == '-' && isoDate.MatchString(v) {
		return true
	}
	if c.letters+c.spaces > 0 || !c.has(".") {
		return false
	}
	// A spreadsheet writes a long number with ".0" after it, and a phone's area code may start with 0 or have three digits.
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(v, "-"), ".")
	return chars.Decimal.All(whole) && chars.Decimal.All(fraction) && len(whole) < 7 && len(whole) != 3 && (len(whole) < 2 || whole[0] != '0')
}

func isReference(c *candidate) bool {
	latin := c.letters - c.wide
	switch {
	case !c.Firm && c.Kind == id && len(c.value) > 20:
		return true
	case latin == 0:
		return false
	case c.spaces > 0:
		return latin > 40 && c.digits < 7
	}
	_, rest, _ := strings.Cut(c.value, "_")
	isUUID := len(c.value) == 36 && strings.Count(c.value, "-") == 4
	return strings.Contains(c.value, "://") || isUUID || strings.ContainsFunc(rest, unicode.IsUpper) || latin > 16 || latin > 8 && c.Kind != id && c.Kind != bank
}

func isEmailAddress(c *candidate) bool {
	return c.has("@") && c.spaces == 0 && c.wide == 0 && c.value[0] != '@' && c.has(".")
}

func lacksMailbox(c *candidate) bool {
	if c.has("@") && c.value[0] != '@' {
		return c.spaces > 8 || strings.HasPrefix(c.value, "${")
	}
	for _, at := range [...]string{"＠", "[at]", "(at)", "_at_"} {
		if strings.Contains(c.value, at) {
			return false
		}
	}
	_, domain, spelled := strings.Cut(strings.ToLower(c.value), " at ")
	return !spelled || c.spaces > 6 || !strings.Contains(domain, " dot ") && !strings.Contains(strings.TrimSuffix(domain, "."), ".")
}

func isMachineAddress(c *candidate) bool {
	first, _, _ := strings.Cut(c.value, " ")
	switch {
	case c.has(":/") && isLinkOrPath(first), strings.HasPrefix(first, "0x"), c.spaces+c.wide == 0 && c.has("/") && c.digits == 0:
		return true
	case c.wide > 0:
		return false
	case !c.Firm && c.digits == 0: // a town, under a label such as location
		return true
	case len(first) >= 32 && hasDigit(first) && !c.has("+,%"), isNetworkAddress(first), strings.Contains(c.value, " IP"), strings.HasPrefix(first, "host="):
		return true
	case c.spaces > 0, c.letters > 0 && c.has("+,"):
		return false
	case strings.ContainsAny(strings.TrimSuffix(first, "."), ".:_!$(["):
		return true
	case c.letters == 0: // a house number or a postal code, if the key is for one
		return !c.Part || c.digits > 10
	case c.digits > 0:
		return isHostOrHash(c, first)
	}
	return c.upper == 0 && c.letters == len(first) || c.upper == 0 && c.has("-")
}

// isHostOrHash tells db-01 and a1b2c3d4 from a flat's number such as A-1203.
func isHostOrHash(c *candidate, word string) bool {
	return chars.IsLower(word[0]) && c.has("-") || len(word) > 6 && (c.upper == 0 || c.digits > 4 || len(word) >= 24)
}

func isLinkOrPath(s string) bool { return strings.Contains(s, "://") || s[0] == '/' }

// isNetworkAddress is true of an IP or hardware address, a host with its port, and a Windows share.
func isNetworkAddress(s string) bool {
	return strings.Count(s, ":") > 1 || strings.Contains(s, ":") && strings.Contains(s, ".") || strings.Count(s, ".") == 3 && isBareNumber(s) || strings.Contains(s, `\\`)
}

// streetMarks are the characters that only an address finer than a district has.
const streetMarks = "路街巷弄栋幢楼室村园苑厦号"

func isRegion(c *candidate) bool {
	return c.wide > 0 && c.wide == c.letters && c.digits == 0 && !strings.ContainsAny(c.value, streetMarks) && !strings.HasSuffix(c.value, "小区") &&
		(c.wide <= 2 || c.wide <= 4 && lexicon.LookUp(c.value[max(0, len(c.value)-2*lexicon.HanSize):]).Has(lexicon.KeyWord) || chars.OneOf(lastRune(c.value), "省市区县州国"))
}

func isOrganisation(c *candidate) bool {
	value := strings.TrimRight(c.value, ".")
	_, rest, _ := strings.Cut(value, " ")
	for word := range strings.FieldsSeq(rest) {
		if (len(word) > 3 || strings.HasSuffix(rest, word)) && lexicon.LookUp(word).Has(lexicon.Organisation) {
			return true
		}
	}
	if next := strings.TrimLeft(clip(c.after, longestName), ", "); next != "" && next != c.after {
		if word := next[:chars.Letters.Skip(next, 0)]; next[0] == '&' || len(word) <= len("GmbH") && lexicon.LookUp(word).Has(lexicon.Organisation) {
			return !c.Firm
		}
	}
	first, _, several := strings.Cut(value, " ")
	if several && lexicon.LookUp(first).Has(lexicon.Institution) || c.wide > 4 && (strings.Contains(value, "公司") || strings.Contains(value, "会社")) {
		return true
	}
	// Three characters may be a name, whatever the last one is.
	for n := 1; n <= 3 && c.wide > 3; n++ {
		if lexicon.LookUp(value[max(0, len(value)-n*lexicon.HanSize):]).Has(lexicon.Organisation) {
			return true
		}
	}
	return false
}

func isIdentifier(c *candidate) bool {
	onTicket := c.upper == len(c.value)-1 && c.upper > 3 // LI/MING, as airlines write it
	isVariable := c.upper+c.spaces+c.wide == 0 && (!c.Firm && c.has("-_.") || c.bare && strings.Count(c.value, "_") > 1)
	if c.letters == 0 || isVariable || !c.Firm && chars.IsDigit(c.value[0]) {
		return true
	}
	return c.wide+c.spaces == 0 && !onTicket && (c.digits > 2 || c.value[0] == '.' || c.has("/:=[(") || c.has(".") && len(c.value) > len("A.") && isFileOrVersion(c))
}

func isFileOrVersion(c *candidate) bool {
	v := c.value
	rest, rooted := strings.CutPrefix(v, "/")
	directory, _, _ := strings.Cut(rest, "/")
	dot := strings.LastIndexByte(v, '.')
	return len(v) < 3 || strings.HasPrefix(v, "~/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../") || rooted && lexicon.LookUp(directory).Has(lexicon.Directory) ||
		dot > 0 && c.spaces == 0 && lexicon.LookUp(v[dot+1:]).Has(lexicon.Extension) && v[dot+1:] != "key" ||
		strings.Count(v, ".") == 2 && len(v) < 12 && strings.Trim(v, "^~>=v.x"+chars.Digits) == "" ||
		v[0] == '^' && strings.Trim(v, "^.| "+chars.Digits) == ""
}

var version = regexp.MustCompile(`^(?:[a-z-]+@|v|npm:[~^]?)?\d{1,3}(?:\.\d{1,3})+(?:$|[/+-])`)

func isVersion(c *candidate) bool { return c.has(".") && version.MatchString(c.value) }

func isNoAccount(c *candidate) bool {
	return len(c.value) < 5 || c.wide > 0 || c.spaces > 0 || c.has("*") || c.has("/") && !c.Part && (c.Firm || !lexicon.Parse(c.label).IsTentative()) || c.word.Has(lexicon.KeyWord|lexicon.Ordinary) || c.inCode && repeatsLabel(c) ||
		!c.Firm && c.digits == 0 && !c.has("_@/")
}

func isSecretName(c *candidate) bool {
	if c.inCode && c.bare || c.spaces > 0 {
		return false
	}
	return c.has("/") && (c.value[0] == '/' && !c.has("+=") && c.upper <= 2 || strings.Contains(c.value, "://")) ||
		c.upper == 0 && c.digits <= 1 && c.has("-/") && !c.inCode && !c.has("@$=") && !isChosen(c)
}

// runsOn reports whether a doubtful value is only the first word of what follows its label, as in "User: Great, thanks" and "key: 256 bits".
func runsOn(c *candidate) bool {
	if c.Firm || c.after == "" {
		return c.Kind == name && strings.HasSuffix(c.value, "'s") && strings.HasPrefix(c.after, " ") // Member's legal name
	}
	after := clip(c.after, longestName)
	next := strings.TrimLeft(after, ", ")
	switch {
	case c.Kind == secret:
		next = strings.TrimPrefix(after, " ")
		return c.letters == 0 && c.digits < 6 && (chars.IsLower(byteAt(next, 0)) || chars.OneOf(firstRune(next), "位个加"))
	case chars.IsWide(firstRune(after)):
		return c.wide == 1 || !chars.OneOf(firstRune(after), afterName) && nextLabel(after) > 0 && !lexicon.StartsName(c.value)
	}
	return c.wide == 0 && (c.spaces == 0 || c.upper == 0) && (unicode.IsLower(firstRune(next)) && nextLabel(next) > 0 || chars.OneOf(rune(after[0]), "!?"))
}

// endsInAcronym is true of Travis CI and Mongoid ORMs, and false of Wei ZHANG.
func endsInAcronym(value string) bool {
	first, last, _ := strings.Cut(value, " ")
	last = strings.TrimSuffix(last, "s")
	isAcronym := len(last) >= 2 && len(last) <= 3 && strings.Trim(last, chars.Upper) == ""
	return isAcronym && chars.IsLower(byteAt(first, 1)) && !lexicon.LookUp(last).Has(lexicon.ShortSurname)
}
