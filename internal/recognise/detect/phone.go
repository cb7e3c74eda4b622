package detect

import "github.com/mcphook/mcphook/internal/text/chars"

// nationalPhone returns the end of n as a number whose shape alone makes it a phone, or 0.
func (s *scanner) nationalPhone(n *number) int {
	d := n.digits()
	if len(d) < 10 || len(d) > 16 {
		return 0
	}
	for _, g := range n.groups[1:n.n] {
		if g.sep == '/' {
			return 0
		}
	}
	switch {
	case n.isMemorySize():
	case n.isMobile() && (n.groups[0].size != 4 || !s.inSpacedRun(n)), n.isLandline() && !s.inSpacedRun(n):
		// Switchboards and couriers' relay numbers put the extension after a dash.
		if end := n.last().end; n.n < n.count && n.groups[n.n].sep == '-' && n.groups[n.n].size <= 4 && n.last().size >= 7 {
			return max(s.phoneEnd(end), s.phoneEnd(n.groups[n.n].end))
		}
		return s.phoneEnd(n.last().end)
	case n.isNorthAmerican() && !s.inSpacedRun(n), n.hasTrunkInParens(), n.isWrittenAsMobile() && !s.inSpacedRun(n):
		return s.phoneEnd(n.last().end)
	}
	return 0
}

// isMemorySize reports whether n is a whole number of mebibytes, as 17179869184 is.
func (n *number) isMemorySize() bool {
	return n.last().layout == 11 && atoi(n.digits())%(1<<20) == 0
}

// without returns the digits and layout of n, leaving out its first group if that is one of prefixes.
func (n *number) without(prefixes ...string) (digits []byte, layout int) {
	first := n.groups[0].size
	for _, prefix := range prefixes {
		if n.n > 1 && string(n.buf[:first]) == prefix {
			for _, g := range n.groups[1:n.n] {
				layout = layout*100 + g.size
			}
			return n.digits()[first:], layout
		}
	}
	return n.digits(), n.last().layout
}

// isMobile reports whether n is a mainland mobile number.
func (n *number) isMobile() bool {
	d, layout := n.without("86", "086", "0086")
	switch layout {
	case 13, 15:
		if atoi(d[:layout-11]) != 86 {
			return false
		}
		d = d[layout-11:]
	case 11, 30404:
	case 308, 704, 40304, 40403, 30305:
		if n.last().sep == '.' {
			return false
		}
	default:
		return false
	}
	return d[0] == '1' && d[1] >= '3'
}

// isLandline reports whether n is a mainland landline with its area code set apart.
func (n *number) isLandline() bool {
	d, layout := n.without("86", "086", "0086")
	if n.last().sep == '.' {
		return false
	}
	trunk := d[0] == '0'
	switch layout {
	case 208, 20404: // 86-10-12345678
		return len(d) < n.last().total && (d[0] == '2' || atoi(d[:2]) == 10)
	case 308, 30404, 307:
		if !trunk {
			return len(d) < n.last().total && d[0] >= '3'
		}
		return layout != 307 && (d[1] == '2' || atoi(d[:3]) == 10) && d[3] != '0'
	case 407, 408, 40304, 40404:
		return trunk && d[1] >= '3' && d[4] != '0'
	}
	return false
}

func (n *number) isNorthAmerican() bool {
	d, layout := n.without("1", "001")
	if layout != 30304 && layout != 307 {
		return false
	}
	if n.groups[0].paren || n.groups[1].paren {
		return true
	}
	if layout == 307 || d[0] < '2' {
		return false
	}
	first, second := n.groups[n.n-2].sep, n.last().sep
	if second == ' ' { // spaces also part columns of figures, so ask for more: no exchange starts with 0 or 1
		return first == ' ' && d[3] >= '2'
	}
	return first == second || first == ' ' && second == '-'
}

// hasTrunkInParens reports whether n is written like (03) 5555 6473.
func (n *number) hasTrunkInParens() bool {
	return n.groups[0].paren && n.buf[0] == '0' && n.buf[1] != '0' && n.last().total <= 12 && n.last().size >= 3
}

// localPhone returns the end of n as a number that the words around it make a phone, or 0.
func (s *scanner) localPhone(n *number) int {
	limit := 12
	if n.buf[0] == '0' && n.buf[1] == '0' {
		limit = 16
	} else if n.buf[0] == '0' || n.cue&phoneWord != 0 && n.groups[0].size == 13 {
		limit = 13
	}
	if n.cue&(otherWord|versionWord) != 0 || !s.takeGroups(n, minDigits, limit) || n.isTime() || n.isDotted() {
		return 0
	}
	end := s.phoneEnd(n.last().end)
	if end == 0 || !s.isCalledPhone(n, end) {
		return 0
	}
	if word, _ := s.roleAfter(end); word&counterWord != 0 {
		return 0
	}
	return end
}

// isDotted reports whether n is a decimal fraction or has the form of an IP address.
func (n *number) isDotted() bool {
	return n.n == 2 && n.last().sep == '.' && n.last().layout != 304 ||
		n.n == 4 && n.partedBy(".") && n.buf[0] != '0' && n.last().layout != 2020202
}

func (s *scanner) isCalledPhone(n *number, end int) bool {
	switch {
	case chars.IsLetter(s.before(n.start)): // call1048576 is a name
		return false
	case n.cue&phoneWord != 0:
		return true
	case n.cue&phoneHint != 0 && (n.n > 1 || n.last().total >= 10 || n.isForeignMobile() || chars.IsHan(s.before(s.backOver(n.start, ":")))):
		return true
	}
	// "555 0142 office", but not "1200000 mobile users" or "1234567 phone: …".
	word, end := s.wordAfter(s.over(s.over(end, " "), "-("), contextWords)
	next := s.at(s.over(end, " "))
	return word&lineWord != 0 && !chars.IsLetter(next) && !chars.IsHan(next) && !chars.OneOf(next, ":=_")
}

// takeGroups examines as many groups as make one phone of least to most digits,
// and reports whether there are any such.
func (s *scanner) takeGroups(n *number, least, most int) bool {
	for n.n = 1; n.n < n.count; n.n++ {
		last, next := n.last(), &n.groups[n.n]
		if next.total > most {
			break
		}
		if last.total < least {
			continue
		}
		// Once the number could be whole, a change of style starts something else.
		if next.paren || next.sep == '/' || next.sep == ' ' && (last.size >= 7 || last.sep == '-' || last.sep == '.') {
			break
		}
		if next.sep == ' ' && s.startsTime(n, n.n) {
			break
		}
	}
	return least <= n.last().total && n.last().total <= most
}

// phoneEnd returns the end of a phone whose digits end at i, with its
// extension, or 0 if no phone can end there.
func (s *scanner) phoneEnd(i int) int {
	if word, end := s.roleAfter(s.over(i, ",;")); word&extension != 0 {
		end, size := s.run(s.over(s.over(end, ".:="), " "), 7, chars.IsDigit)
		if 0 < size && size < 7 && !chars.IsAlnum(s.at(end)) {
			return end
		}
	}
	if s.endsToken(i) {
		return i
	}
	return 0
}
