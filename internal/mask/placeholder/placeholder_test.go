package placeholder

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestAMiscopiedDigitGivesNoNumber(t *testing.T) {
	proptest.Check(t, func(r *rapid.T) {
		n := NumberFor(rapid.Uint64().Draw(r, "hash"))
		text := Format(Kind(rapid.IntRange(0, len(Kinds)-1).Draw(r, "kind")), n)
		if found := slices.Collect(Find("(" + text + ")")); len(found) != 1 || found[0].Number != n || !found[0].Sure {
			r.Fatalf("%s gives %v", text, found)
		}
		altered, at := []byte(text), len(text)-rapid.IntRange(2, digits).Draw(r, "digit")
		if rapid.Bool().Draw(r, "swap") {
			altered[at], altered[at+1] = altered[at+1], altered[at]
		} else {
			altered[at] = rapid.ByteRange('0', '9').Draw(r, "other")
		}
		if found := slices.Collect(Find(string(altered))); string(altered) != text && (len(found) != 1 || found[0].Number != 0 || !found[0].Sure) {
			r.Fatalf("%s gives %v", altered, found)
		}
	})
}

func TestFind(t *testing.T) {
	number := strings.TrimPrefix(Format(Name, NumberFor(18392017551)), "NAME_")
	for text, want := range map[string]string{
		"to EMAIL_#.": "EMAIL_# whole", "xNAME_#_NAME_#_9620": "NAME_# whole,NAME_# whole", "NAME_#7301": "NAME_#7301 tail",
		`EMAIL\_#`: `EMAIL\_# whole`, "email_#": "email_# whole", "Email-#": "Email-# whole", "EMAIL #": "EMAIL # whole",
		"EMAIL#": "EMAIL# maybe", "#": "# maybe", "MAIL_#": "# maybe", "Tracking ID #": "ID # maybe", "tracking_id_#": "id_# maybe",
		"EMAIL_4839…": "EMAIL_4839 broken", "EMAIL_48O920175512": "EMAIL_48 broken", "EMAIL_4839 2017 5512": "EMAIL_4839 broken",
		"email_48392017551": "email_48392017551 broken", "ID_4839201": "ID_4839201 broken",
		"NAME_1 PHONE_2024 ORDER_ID_4711 ZIP_94107 VALID_30000000 ORDER_ID_202401011234 phone 13812345678 phone_13812345678 1#": "",
	} {
		text = strings.ReplaceAll(text, "#", number)
		var got []string
		for m := range Find(text) {
			state := "whole"
			switch {
			case m.Number == 0:
				state = "broken"
			case m.Tail != "":
				state = "tail"
			case !m.Sure:
				state = "maybe"
			}
			got = append(got, strings.ReplaceAll(text[m.Start:m.End], number, "#")+" "+state)
		}
		expect.Equal(t, want, strings.Join(got, ","), text)
	}
}

func TestSyntaxStaysVisible(t *testing.T) {
	for _, c := range [][3]string{
		{"name", "Ann O'Neill", "§ §'§"},
		{"name", "Smith, Mary-Ann", "§, §"},
		{"name", "O&apos;Neill", "§&apos;§"},
		{"name", `\u5f20\u4e09 %E5%BC%A0`, "§ §"},
		{"address", "x' or '1'='1", "§' § '§'='§"},
		{"address", "763 Broadway #4\\nc/o: $(id)", "§ #§\\n§/§: $(§)"},
		{"address", "../../etc", "../../§"},
		{"phone", "+1 (415) 555-0100 x12", "§"},
		{"email", "ann.o+x@example.com", "§"},
		{"secret", `pa'ss"w;rd`, "§"},
	} {
		got, done := "", 0
		Pieces(KindOf(c[0]), c[1], func(start, end int) { got, done = got+c[1][done:start]+"§", end })
		expect.Equal(t, c[2], got+c[1][done:], c[1])
	}
}

func TestEachKindIsFoundByItsName(t *testing.T) {
	for k, name := range Kinds {
		if KindOf(name) != Kind(k) || KindOf(name+"s") != Value || KindOf(name[:1]) != Value {
			t.Errorf("%s is taken for %s", name, KindOf(name))
		}
	}
}
