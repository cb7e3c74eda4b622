package detect

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// reserved holds the ranges that are neither private nor anyone's public address.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
}

// resolvers holds the well-known public DNS servers. They are no one's personal
// data, and configuration stops working without them.
var resolvers = func() map[netip.Addr]bool {
	set := map[netip.Addr]bool{}
	for address := range strings.FieldsSeq(`
		8.8.8.8 8.8.4.4 2001:4860:4860::8888 2001:4860:4860::8844
		1.1.1.1 1.0.0.1 1.1.1.2 1.0.0.2 1.1.1.3 1.0.0.3 2606:4700:4700::1111 2606:4700:4700::1001
		9.9.9.9 149.112.112.112 2620:fe::fe 2620:fe::9 208.67.222.222 208.67.220.220 2620:119:35::35
		4.2.2.1 4.2.2.2 94.140.14.14 94.140.15.15 77.88.8.8 168.63.129.16
		223.5.5.5 223.6.6.6 2400:3200::1 2400:3200:baba::1 119.29.29.29 119.28.28.28
		114.114.114.114 114.114.115.115 180.76.76.76 1.2.4.8 210.2.4.8`) {
		set[netip.MustParseAddr(address)] = true
	}
	return set
}()

// ipv4 records n if it begins with a public IPv4 address.
func (s *scanner) ipv4(n *number) bool {
	n.n = 4
	if n.count < 4 || n.plus || !n.partedBy(".") {
		return false
	}
	var octets [4]byte
	for i, g := range n.groups[:4] {
		if g.size > 3 || n.value(i) > 255 || g.size > 1 && n.buf[g.total-g.size] == '0' {
			return false
		}
		octets[i] = byte(n.value(i))
	}
	end := n.last().end
	if !isPublic(octets) || isOID(octets) || !s.standsAlone(n.start, end) {
		return false
	}
	return !s.isVersion(n.start, end, octets) && !s.isExample(n.start) && s.found(n.start, end, IP) == s.last.End
}

var (
	// documentation holds how the addresses start that are set aside for examples.
	documentation = []string{"192.0.2.", "198.51.100.", "203.0.113.", "2001:db8:", "2001:DB8:", "2001:0db8:", "2001:0DB8:"}
	visitorTalk   = []string{"rom ", " by ", "peer ", "lient ", "来自"}
)

// isExample reports whether the address at start is one for examples. Where the text says that
// someone came from it, it stands for a visitor's, as in a log made up to try the rules.
func (s *scanner) isExample(start int) bool {
	return slices.ContainsFunc(documentation, func(prefix string) bool { return s.has(start, prefix) }) &&
		!slices.ContainsFunc(visitorTalk, func(words string) bool { return strings.HasSuffix(s.text[:start], words) })
}

func isPublic(octets [4]byte) bool {
	addr := netip.AddrFrom4(octets)
	for _, prefix := range reserved {
		if prefix.Contains(addr) {
			return false
		}
	}
	// x.y.0.0 is a network or a browser's version.
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !resolvers[addr] && (octets[2] != 0 || octets[3] != 0)
}

// standsAlone reports whether no longer dotted number or token holds text[start:end].
func (s *scanner) standsAlone(start, end int) bool {
	left, i := s.prev(start)
	right, j := s.next(end)
	return (left != '.' || !chars.IsAlnum(s.before(i))) && !chars.IsAlnum(right) && (right != '.' || !chars.IsDigit(s.at(j)))
}

// ipv6 returns the end of the global IPv6 address whose first group is
// text[start:end], or 0. All such addresses lie in 2000::/3.
func (s *scanner) ipv6(start, end int) int {
	if end-start != 4 || !chars.OneOf(rune(s.text[start]), "23") || s.at(end) != ':' ||
		s.skip(start, chars.Hex) != end || s.continuesIPv6(start) {
		return 0
	}
	groups, gaps := 1, 0
	for ; groups <= 8 && s.at(end) == ':'; groups++ {
		colon := s.over(end, ":")
		from := s.over(colon, ":")
		to, size := s.run(from, 5, chars.IsAlnum)
		if from > colon {
			gaps, end = gaps+1, from
		}
		if size == 0 || size > 4 || s.skip(from, chars.Hex) != to {
			break
		}
		end = to
	}
	if (gaps == 0 && groups == 8 || gaps == 1 && 3 <= groups && groups <= 8) && !chars.IsAlnum(s.at(end)) {
		if s.isResolver(start, end) || s.isExample(start) {
			return end
		}
		return s.found(start, end, IP)
	}
	return 0
}

// isResolver reports whether the IPv6 address text[start:end] is one of the resolvers.
func (s *scanner) isResolver(start, end int) bool {
	address := s.text[start:end]
	if !ipv6Bytes.All(address) { // it has escapes, and ParseAddr would allocate an error
		return false
	}
	addr, err := netip.ParseAddr(address)
	return err == nil && resolvers[addr]
}

var ipv6Bytes = chars.NewSet(chars.Digits + "abcdefABCDEF:")

// continuesIPv6 reports whether another group comes before the one at start.
func (s *scanner) continuesIPv6(start int) bool {
	r, colon := s.prev(start)
	if r != ':' {
		return false
	}
	from, size := s.runBack(colon, 5, chars.IsAlnum)
	return s.before(colon) == ':' || 0 < size && size <= 4 && s.skip(from, chars.Hex) == colon
}
