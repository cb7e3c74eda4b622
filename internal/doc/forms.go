package doc

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A fixedForm is a line or a few whose values are the named groups of a pattern. A group's name is its label,
// unless a group named key comes first. Under a heading, which may as well be a manual's, a value is only mentioned.
type fixedForm struct {
	mark    string // spares most lines the pattern
	pattern *regexp.Regexp
}

func form(mark, pattern string) fixedForm {
	pattern = strings.NewReplacer("⏎", `\r?\n`, "…", `[^\r\n]`, "(<", "(?P<").Replace(pattern)
	return fixedForm{mark, regexp.MustCompile("^" + pattern)}
}

const (
	passwdLine   = `[\w.-]+:.:\d{4,}:\d+:(<full_name>[^:,\n]* [^:,\n]*)(?:,[^:,\n]*,(<phone>[^:,\n]*),(<phone>[^:,\n]*))?[^:\n]*:/(?:home|Users)/`
	underHeading = `(?:⏎){1,2}(<mentioned>[\pL\d+(][^\r\n:|]{0,60})(?:⏎⏎|⏎[#*]|\s*$)`
)

// leadingForms have their marks at the start of the line.
var leadingForms = indexForms(
	// SWIFT's statements and transfers, such as MT940 and MT103
	form(":25", `:25P?:(<bank_account_number>[\w./]*\d)`),
	form(":5", `:5[09][AFK]?:(?:/(<bank_account_number>\w+)⏎)?(?:1/)?(<account_holder>\pL…*)(?:⏎(?:2/)?(<street_address>[\pL\d]…*))?`),
	form(":61:", `:61:\w+,\d*N\d{3}(<bank_account_number>\w+) {2,}(<payee>\S+(?: \S+)*)`),
	form(":86:", `:86:(?:…|⏎[^:])*?\s*(?:\?31(<bank_account_number>\w+)\s*)?(?:\?32|/NAME/|NAAM: )(<payee>[^?/\r\n]+)(?:\s*\?33(<payee>[^?\r\n]+))?`),
	form(":NS:22", `:NS:22(<account_holder>…+)`),
	// LDIF, mail, a posted form, and Markdown
	form("sn: ", `sn: (<family_name>\p{Lu}\p{Ll}[\pL '-]*)⏎`),
	form("-- ", `-- ⏎(<sender>\pL[\pL .'-]{1,40})(?:⏎|$)`),
	form("Content-Disposition", `…* name="(<key>[^"]+)"⏎⏎(<value>…+)(?:⏎--|\s*$)`),
	form("##", `#+ (<key>[\pL ]{2,32})`+underHeading),
	form("**", `\*\*(<key>[\pL ]{2,32})\*\*`+underHeading),
)

// innerForms have theirs after the first words.
var innerForms = indexForms(
	form(":x:", passwdLine), form(":*:", passwdLine),
	form(":: ", `(?:(?:cn|sn|givenName|displayName):: (<given_name>[\w+]+)|(?:street|\w*ostalAddress):: (<street_address>\S+)|userPassword:: (<password>\S+(?:⏎ \S+)*))`),
	form(`) "`, ` *\d*[13579]\) "(<key>[^"]+)"⏎ *\d+\) "(<value>…*)"`),                             // redis-cli
	form(`["`, ` +\["(<key>[^"]+)"[^\]]*\]=>⏎ +(?:string\(\d+\) "(<value>…*)"|int\((<value>\d+))`), // PHP's var_dump
	form("] => ", ` +\[(<key>[\w -]+)[^\]]*\] => (?:Array|\S+ Object|(<value>…+))`),                // and print_r
)

// formIndex lists forms by the first byte of their marks.
type formIndex [256][]fixedForm

func indexForms(forms ...fixedForm) *formIndex {
	var index formIndex
	for _, f := range forms {
		index[f.mark[0]] = append(index[f.mark[0]], f)
	}
	return &index
}

// match returns the groups of the form that starts text, and their names. Its mark must be at i.
func (index *formIndex) match(text string, i int) (groups []int, names []string) {
	if i == len(text) {
		return nil, nil
	}
	for _, f := range index[text[i]] {
		if strings.HasPrefix(text[i:], f.mark) {
			return f.pattern.FindStringSubmatchIndex(text), f.pattern.SubexpNames()
		}
	}
	return nil, nil
}

var firstWords = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + " _.-")

// fixedForm reads the one that starts at i, with the pairs around its values, and returns its end.
func (r *Reader) fixedForm(i int) int {
	const longest, longestWords = 1024, 40
	text := r.text[i:min(r.limit, i+longest)]
	groups, names := leadingForms.match(text, 0)
	if groups == nil {
		head := text[:min(len(text), longestWords)]
		mark := firstWords.Skip(head, 0)
		if mark+1 < len(head) && head[mark] == '[' && head[mark+1] != '"' {
			mark = firstWords.Skip(head, mark+1)
		}
		groups, names = innerForms.match(text, mark)
	}
	done, key := i, ""
	for n := 1; 2*n < len(groups); n++ {
		item := Item{Start: i + groups[2*n], End: i + groups[2*n+1]}
		switch {
		case item.Start == item.End:
			continue
		case names[n] == "key":
			key = r.text[item.Start:item.End]
			continue
		case key == "":
			r.inside(done, item.Start, Data)
		case names[n] == "mentioned":
			item.Setting, item.Ending = Mention, Line
		}
		item.Label, r.setting, done = r.label(cmp.Or(key, names[n])), Data, item.End
		r.add(item)
		r.inside(item.Start, item.End, Data)
	}
	if done == i {
		return i
	}
	end := r.endOfLine(done)
	r.inside(done, end, Data)
	return r.nextLine(end)
}
