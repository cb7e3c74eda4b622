package detect

import "slices"

// A mobilePlan is how a country's mobile numbers are made and written, by libphonenumber's metadata, version 9.0.
type mobilePlan struct {
	code     int    // the calling code
	trunk    string // dialled before the number within the country
	from, to int    // the number's first two digits
	lengths  []int
	layouts  []int // those that no other sort of number has, with the trunk; see group.layout
}

var mobilePlans = []mobilePlan{
	{7, "8", 90, 99, []int{10}, []int{103030202}},
	{31, "0", 61, 68, []int{9}, []int{208}},
	{33, "0", 60, 79, []int{9}, []int{202020202}},
	{34, "", 60, 78, []int{9}, nil},
	{39, "", 31, 39, []int{9, 10}, nil},
	{44, "0", 71, 79, []int{10}, []int{506, 50303}},
	{49, "0", 15, 17, []int{10, 11}, []int{407, 408, 507}},
	{55, "", 11, 99, []int{11}, []int{20504}},
	{61, "0", 40, 49, []int{9}, []int{40303}},
	{62, "0", 81, 89, []int{10, 11}, []int{40403, 40404}},
	{81, "0", 70, 90, []int{10}, []int{30404}},
	{82, "0", 10, 10, []int{10}, []int{30404}},
	{91, "0", 60, 99, []int{10}, []int{605}},
	{351, "", 91, 96, []int{9}, nil},
}

// has reports whether digits, with no trunk or calling code, are a mobile number of the plan.
func (p *mobilePlan) has(digits []byte) bool {
	return slices.Contains(p.lengths, len(digits)) && p.from <= atoi(digits[:2]) && atoi(digits[:2]) <= p.to
}

func (p *mobilePlan) hasWithTrunk(digits []byte) bool {
	return string(digits[:len(p.trunk)]) == p.trunk && p.has(digits[len(p.trunk):])
}

// isForeignMobile reports whether n could be a mobile number in one of the countries.
func (n *number) isForeignMobile() bool {
	return slices.ContainsFunc(mobilePlans, func(p mobilePlan) bool { return p.hasWithTrunk(n.digits()) })
}

// isWrittenAsMobile reports whether n is a mobile number in its country's own layout, as 090-4827-3916 is,
// or in dashed groups after its calling code, as 82-10-4827-3916 is.
func (n *number) isWrittenAsMobile() bool {
	if n.n == 1 || n.n == 2 && n.last().sep == '.' { // a fraction, as in 08:21:06.56981816
		return false
	}
	digits, first := n.digits(), n.groups[0]
	for i := range mobilePlans {
		p := &mobilePlans[i]
		// With no trunk, only the brackets of (11) 98765-4321 tell it from another number.
		if slices.Contains(p.layouts, n.last().layout) && p.hasWithTrunk(digits) && (p.trunk != "" || first.paren) {
			return true
		}
		if n.n == 4 && n.value(0) == p.code && n.partedBy("-") && p.has(digits[first.size:]) {
			return n.last().size == 4
		}
	}
	return false
}
