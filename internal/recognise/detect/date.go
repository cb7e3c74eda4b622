package detect

import "github.com/mcphook/mcphook/internal/text/chars"

func isYear(year int) bool { return 1900 <= year && year < 2100 }

func isDate(year, month, day int) bool {
	if !isYear(year) || month < 1 || month > 12 || day < 1 {
		return false
	}
	if month == 2 && year%4 == 0 {
		return day <= 29
	}
	return day <= [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// isCompactDate reports whether digits begin with yyyymmdd.
func isCompactDate(digits []byte) bool {
	return len(digits) >= 8 && isDate(atoi(digits[:4]), atoi(digits[4:6]), atoi(digits[6:8]))
}

// startsWithDate reports whether the first three groups are a date, in any usual order.
func (n *number) startsWithDate() bool {
	if n.count < 3 || n.groups[2].total > 8 || n.groups[1].sep == ' ' {
		return false
	}
	a, b, c := n.value(0), n.value(1), n.value(2)
	return isDate(a, b, c) || isDate(c, a, b) || isDate(c, b, a)
}

// isTime reports whether the number reads as a Unix time in seconds or
// milliseconds from 2014 to 2033, a compact date, or a range of years.
func (n *number) isTime() bool {
	d := n.digits()
	if n.n == 1 && (len(d) == 10 || len(d) == 13) && d[0] == '1' && d[1] >= '4' {
		return true
	}
	return n.groups[0].size >= 8 && isCompactDate(d) ||
		n.last().layout == 404 && n.last().sep != ' ' && isYear(n.value(0)) && isYear(n.value(1))
}

// startsTime reports whether group g begins a date or a time of day.
func (s *scanner) startsTime(n *number, g int) bool {
	r, end := s.next(n.groups[g].end)
	if chars.OneOf(r, "年月日点") {
		return true
	}
	return chars.IsDigit(s.at(end)) && (n.groups[g].size <= 2 && chars.OneOf(r, ":/") || isYear(n.value(g)) && chars.OneOf(r, "-/"))
}

// isISODate reports whether text begins with yyyy-mm-dd and no further digit.
func isISODate(text string) bool {
	const size = len("yyyy-mm-dd")
	if len(text) < size || text[4] != '-' || text[7] != '-' || len(text) > size && chars.IsDigit(text[size]) {
		return false
	}
	century, year := pairAt(text, 0), pairAt(text, 2)
	return century|year >= 0 && isDate(100*century+year, pairAt(text, 5), pairAt(text, 8))
}

// pairAt returns the value of the two digits at text[i], or -1.
func pairAt(text string, i int) int {
	if tens, ones := text[i]-'0', text[i+1]-'0'; tens <= 9 && ones <= 9 {
		return int(tens*10 + ones)
	}
	return -1
}
