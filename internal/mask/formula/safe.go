package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/kindword"
)

// The reference formulas show nearly all of a short value, and their *** can be anything. These show less, and give
// either a shape that [Distinctive] finds again or the kind's word. They leave their own output as it is, but count
// a star as hidden instead of passing whatever looks masked, so a value that is only partly masked is still covered.

const leastHidden = 4

var (
	phoneWord   = kindword.Of("phone")
	bankWord    = kindword.Of("bank")
	emailWord   = kindword.Of("email")
	addressWord = kindword.Of("address")
	nameWord    = kindword.Of("name")
)

// SafePhone is Phone if that hides four digits, and otherwise shows only the last four or nothing.
func SafePhone(dst []byte, s string) []byte {
	switch { // the first two are the usual cases of the last, and quicker
	case len(s) >= 3+leastHidden+4 && chars.Decimal.All(s):
		return append(append(append(dst, s[:3]...), gap...), s[len(s)-4:]...)
	case digitsOrStars(s) < 2*shortestNumber:
		return safePhone(dst, s)
	}
	return numbers.each(dst, s, safePhone)
}

func safePhone(dst []byte, s string) []byte {
	s = chars.Trim(s)
	head, tail := after(s, 3), before(s, 4)
	switch {
	case holdsSeveralNumbers(s) || !showsLastFour(s):
		return Hide(dst, s, phoneWord)
	case head < tail && digitsOrStars(s[head:tail]) >= leastHidden:
		dst = append(dst, s[:head]...)
	}
	return append(append(dst, gap...), s[tail:]...)
}

// SafeCard shows the last four characters if four digits come before them, and otherwise nothing.
func SafeCard(dst []byte, s string) []byte { return cards.each(dst, s, safeCard) }

func safeCard(dst []byte, s string) []byte {
	if s = chars.Trim(s); !showsLastFour(s) {
		return Hide(dst, s, bankWord)
	}
	return append(append(dst, gap...), s[len(s)-4:]...)
}

func showsLastFour(s string) bool {
	return len(s) > 4 && endsNumber(s[len(s)-4:]) && digitsOrStars(s[:len(s)-4]) >= leastHidden
}

func digitsOrStars(s string) (n int) {
	for _, r := range s {
		if r == '*' || isDigit(r) {
			n++
		}
	}
	return n
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' || r >= '０' && r <= '９' }

// SafeAddress shows up to six characters of the province, city and district that start a Chinese address, and
// nothing of any other: its first characters would be the street.
func SafeAddress(dst []byte, s string) []byte { return addresses.each(dst, s, safeAddress) }

func safeAddress(dst []byte, s string) []byte {
	s = chars.Trim(s)
	shown := s[:regionLength(s[:before(s, leastHidden)])]
	if shown == "" {
		return Hide(dst, s, addressWord)
	}
	return append(append(dst, shown...), gap...)
}

// regionEnds are the characters that end a division's name. regionLength lists them again, as a search of these is slow.
const regionEnds = "省市区县旗盟區縣県"

// regionLength returns the length of the divisions that end within the first six characters of s, such as 浙江省杭州市.
func regionLength(s string) (length int) {
	const shortest, longest = 3, 6
	inEstate := false
	for i, count := 0, 1; count <= longest; count++ {
		r, size := chars.First(s[i:])
		if i += size; !chars.IsHan(r) {
			break
		}
		switch r {
		case '路', '街', '道', '巷', '弄', '村':
			return length
		case '省', '市', '区', '县', '旗', '盟', '區', '縣', '県':
			if count >= shortest && !inEstate {
				length = i
			}
		}
		inEstate = r == '小' || r == '社' || r == '园' // 小区 is no district
	}
	return length
}

// SafeName is Name for a value of two characters or more that starts with an initial, and otherwise shows nothing.
// It is for a whole value: in a sentence, M* could be anything.
func SafeName(dst []byte, s string) []byte { return names.each(dst, s, safeName) }

func safeName(dst []byte, s string) []byte {
	s = chars.Trim(s)
	if first, size := chars.First(s); size == len(s) || !IsInitial(first) || kindword.Is(s) {
		return Hide(dst, s, nameWord)
	}
	return name(dst, s)
}

// IsInitial is true of a capital, and of a letter in a script that has none. "a*" is too often a pattern to be a mask.
func IsInitial(r rune) bool {
	return chars.IsHan(r) || unicode.IsUpper(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Lo, r)
}

// SafeEmail is Email, but shows nothing if more than a domain follows the @.
func SafeEmail(dst []byte, s string) []byte {
	// The usual case, and quicker so: one address in ASCII.
	if at := domainBytes.Skip(s, 0); at > 2 && at+1 < len(s) && s[at] == '@' && chars.Alnum[s[at+1]] && isPlainDomain(s[at+1:]) {
		return append(append(append(dst, s[0], s[1]), hidden...), s[at:]...)
	}
	return emails.each(dst, s, safeEmail)
}

func safeEmail(dst []byte, s string) []byte {
	s = chars.Trim(s)
	local, domain, _ := strings.Cut(s, "@")
	if !startsDomain(domain) || !isDomain(domain) {
		return Hide(dst, s, emailWord)
	}
	if shown, masked := strings.CutSuffix(local, hidden); masked && after(shown, 2) == len(shown) {
		return append(dst, s...)
	}
	return email(dst, s)
}

var domainBytes = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + ".-")

func isPlainDomain(s string) bool {
	last := chars.Letters.SkipBack(s, len(s))
	return last > 0 && s[last-1] == '.' && domainBytes.All(s[:last])
}

func isDomain(s string) bool { return !strings.ContainsFunc(s, outsideDomain) && !runsOn(s) }

func outsideDomain(r rune) bool {
	return r != '.' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// runsOn reports whether other text has run into a domain's last label, which is letters of one script.
func runsOn(domain string) bool {
	last := domain[strings.LastIndexByte(domain, '.')+1:]
	return strings.ContainsFunc(last, func(r rune) bool {
		return !unicode.IsLetter(r) || (r < utf8.RuneSelf) != (last[0] < utf8.RuneSelf)
	})
}
