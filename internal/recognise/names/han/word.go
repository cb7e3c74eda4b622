package han

import "github.com/mcphook/mcphook/internal/recognise/names/model"

// IsDot reports whether r is the mark between the parts of a foreign name, as people type it.
func IsDot(r rune) bool {
	return r == '·' || r == '•' || r == '・' || r == '‧' || r == '．' || r == '∙'
}

// Split returns the surname and given name of a Chinese name, or two empty strings for any other text.
func Split(m model.Model, name string) (surname, given string) {
	r := run{text: name}
	r.read(m, 0)
	switch {
	case r.offset(r.size) != len(name) || r.size < 2 || r.size > 4:
		return "", ""
	case r.words[0][2].tag() == Surname:
		return name[:r.offset(2)], name[r.offset(2):]
	case r.size < 4 && r.characters[0].Surname != model.Never:
		return name[:r.offset(1)], name[r.offset(1):]
	}
	return "", ""
}

// IsEveryday reports whether s is one character, or is common in text as something other than a name.
func IsEveryday(m model.Model, s string) bool {
	const rare = 11 * nat // about once in 60,000 words
	r := run{text: s}
	r.read(m, 0)
	return r.size < 2 || r.before[r.size] < rare
}

// IsTitle reports whether s is a form of address that follows a name, such as 先生.
func IsTitle(m model.Model, s string) bool {
	r := run{text: s}
	r.read(m, 0)
	return r.size > 0 && r.size <= MaxWord && r.offset(r.size) == len(s) && r.words[0][r.size].tag() == Title
}
