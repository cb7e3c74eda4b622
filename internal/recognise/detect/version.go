package detect

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Four dotted numbers can be an IPv4 address, a version, a section of a document or an OID.

// oidArcs holds the first three numbers of the common OIDs that have four.
var oidArcs = [][3]byte{
	{2, 5, 4}, {2, 5, 6}, {2, 5, 13}, {2, 5, 18}, {2, 5, 21}, {2, 5, 29}, // X.500 and certificates
	{1, 3, 6}, {1, 3, 14}, {1, 3, 101}, {1, 3, 132}, {2, 23, 133}, {2, 23, 140},
}

func isOID(parts [4]byte) bool { return parts[0] <= 2 && slices.Contains(oidArcs, [3]byte(parts[:3])) }

// Parts of words that tell, from a short way before it, what a dotted number is.
// Most lack their first letter, so that they match with or without a capital.
var (
	versionTalk  = []string{"ersion", "pgrad", "pdate", "elease", "nstall", "ection", "RFC", "oaded", "atest", "ssembly", "§", "版本", "升级", "更新"}
	versionMarks = []string{"## ", "~> ", ">= ", "<= "} // right before it: a heading, or a constraint
	networkTalk  = []string{
		"IP", "Ip", "ip=", "ip:", `ip"`, "ip ", "ddr", "ost", "lient", "erver", "emote", "roxy", "ateway", "eer",
		"onnect", "ogin", "rom ", "orwarded", "://", "地址", "来自", "登录", "服务器",
	}
)

// isVersion reports whether the four numbers at text[start:end] are a version or a section.
// The smaller they are, the less other evidence that takes, since few real addresses are
// small: 1 in 500 has its first three numbers below 32, and 1 in 30,000 is tiny as well.
func (s *scanner) isVersion(start, end int, parts [4]byte) bool {
	const small, tiny, reach = 32, 16, 48
	if s.cue(start)&versionWord != 0 || s.has(end, "版本") {
		return true
	}
	left, i := s.prev(start)
	if left == '=' && chars.OneOf(s.before(i), "=<>~") && s.before(s.backOver(i, "=<>~")) != ' ' { // pkg==100.1.2.3
		return true
	}
	largest := max(parts[0], parts[1], parts[2])
	if largest >= small {
		return false
	}
	lead := s.text[max(0, start-reach):start]
	if chars.OneOf(left, "@/-_") && chars.IsAlnum(s.before(i)) || chars.OneOf(s.at(end), "-+_") || mentions(lead, versionTalk) ||
		slices.ContainsFunc(versionMarks, func(mark string) bool { return strings.HasSuffix(lead, mark) }) {
		return true
	}
	return largest < tiny && parts[3] < small && !isSampleAddress(parts) &&
		!mentions(lead, networkTalk) && !s.standsAsAddress(start, end)
}

func mentions(text string, talk []string) bool {
	return slices.ContainsFunc(talk, func(word string) bool { return strings.Contains(text, word) })
}

// isSampleAddress reports whether parts is like 1.2.3.4 or 5.5.5.5, which people type to try a rule out.
func isSampleAddress(parts [4]byte) bool {
	step := parts[1] - parts[0]
	return parts[2]-parts[1] == step && parts[3]-parts[2] == step
}

// standsAsAddress reports whether text[start:end] is the whole text, has a port or a
// prefix length, or opens a line of a web server's log.
func (s *scanner) standsAsAddress(start, end int) bool {
	r, next := s.next(end)
	return start == 0 && end == len(s.text) || chars.OneOf(r, ":/") && chars.IsDigit(s.at(next)) || s.has(end, " - - ")
}
