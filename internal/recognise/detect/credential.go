package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

var (
	tokenBytes = chars.NewSet(alnum + "-_.~+/=|")
	userInfo   = chars.NewSet(alnum + "-_.~+=%!$&*(),;:@#?^|")
)

// credential returns the end of the token after the scheme that ends at i, or 0.
func (s *scanner) credential(i int, isCredential func(token string) bool) int {
	const minToken = 8
	start := s.over(i, " ")
	if start == i {
		return 0
	}
	limit := s.skip(start, tokenBytes)
	for s.has(limit, "%") && chars.OneOf(s.at(limit), "+/=") {
		limit = s.skip(s.over(limit, "+/="), tokenBytes)
	}
	token := strings.TrimRight(s.text[start:limit], ".|")
	if len(token) < minToken || isStandIn(token) || !isCredential(token) {
		return 0
	}
	return s.found(start, start+len(token), Secret)
}

// isBearerToken tells a token from the next word of a sentence and from YOUR_ACCESS_TOKEN.
func isBearerToken(token string) bool {
	return strings.ContainsAny(token, chars.Digits) || strings.ContainsAny(token, chars.Lower) && hasRandomRun(token, 12)
}

// isBasicCredential reports whether token is Base64 for printable text with a colon in it.
func isBasicCredential(token string) bool {
	var bits, held int
	colon := false
	for _, c := range []byte(strings.TrimRight(token, "=")) {
		value := strings.IndexByte(chars.Upper+chars.Lower+chars.Digits+"+/", c)
		if value < 0 {
			return false
		}
		bits, held = bits<<6&0xFFFF|value, held+6
		if held >= 8 {
			held -= 8
			b := byte(bits >> held)
			if b < ' ' || b > '~' {
				return false
			}
			colon = colon || b == ':'
		}
	}
	return colon
}

// jwt records the JSON Web Token at start, if it is one, and returns the end of what it read.
func (s *scanner) jwt(start int) int {
	const minHeader, maxParts = 12, 5
	header := s.skip(start, chars.Base64URL)
	end, parts := header, 1
	for ; parts < maxParts && s.has(end, "."); parts++ {
		to := s.skip(end+1, chars.Base64URL)
		if to == end+1 && (parts > 1 || !s.has(to, ".")) { // only an encrypted token has an empty second part
			break
		}
		end = to
	}
	if header-start >= minHeader && (parts >= 3 || s.has(header, ".eyJ")) {
		return s.found(start, end, Secret)
	}
	return end
}

// urlPassword returns the end of the at sign after the password in the URL
// whose scheme ends at i, or 0.
func (s *scanner) urlPassword(i int) int {
	if !s.has(i, "://") {
		return 0
	}
	user := i + len("://")
	authority := s.text[user:s.skip(user, userInfo)]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at <= colon+1 || strings.ContainsAny(authority[:colon], "?#,;|") {
		return 0
	}
	start, end := user+colon+1, user+at
	if port := s.skip(start, chars.Decimal); port > start && port-start <= 5 && chars.OneOf(s.at(port), "?,;|)") {
		return 0 // host:8080?to=li@example.com
	}
	s.scan(user, anchors.Find(s.text, user), start-1)
	if password := s.text[start:end]; !isVariable(password) && !isStandIn(password) {
		s.found(start, end, Secret)
	}
	return max(end+1, s.last.End)
}

// isVariable reports whether value stands for a password, as $DB_PASSWORD and PASSWORD do.
func isVariable(value string) bool {
	return (value[0] == '$' || strings.Contains(value, "PASS")) && strings.Trim(value[1:], chars.Upper+"_") == ""
}
