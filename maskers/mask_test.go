package maskers_test

import (
	"errors"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
	m "github.com/mcphook/mcphook/maskers"
)

func TestMasks(t *testing.T) {
	for i, c := range []struct {
		mask     m.Mask
		in, want string
	}{
		{m.Phone, " 13812345678\n", "138****5678"},
		{m.Phone, "１３８１２３４５６７８", "１３８****５６７８"},
		{m.Phone, "12345678", "123****5678"},
		{m.Phone, "1234567", "***"},
		{m.Email, "zhangsan@example.com", "zh***@example.com"},
		{m.Email, "张三@a@b", "***"},
		{m.Email, "a@b", "a***@b"},
		{m.Email, "@b", "***@b"},
		{m.Email, "nobody", "***"},
		{m.Address, "浙江省杭州市西湖区文三路 100 号", "浙江省杭州市****"},
		{m.Address, "No. 100 Wensan Road", "No. 10****"},
		{m.Address, "浙江省杭州市", "***"},
		{m.Name, "　张三", "张*"},
		{m.Name, " ", "***"},
		{m.Partial(1, 2), "abcd", "a****cd"},
		{m.Partial(1, 2), "abc", "***"},
		{m.Partial(-1, -1), "abc", "****"},
		{m.Chain(m.Func(strings.ToUpper), m.Keep, m.Name), "amy", "A*"},
		{m.Replace("[PROJECT]"), "Osprey", "[PROJECT]"},
		{m.SafePhone, "13812345678", "138****5678"},
		{m.SafePhone, "87654321", "****4321"},
		{m.SafePhone, "555-0176", "PHONE_HIDDEN"},
		{m.SafeEmail, "amy@example.com (Amy)", "EMAIL_HIDDEN"},
		{m.SafeAddress, "浙江省杭州市西湖区文三路 100 号", "浙江省杭州市****"},
		{m.SafeAddress, "杭州市文三路口", "杭州市****"},
		{m.SafeAddress, "12 Elm Street", "ADDRESS_HIDDEN"},
		{m.SafeAddress, "Klanovicka 12, Praha", "ADDRESS_HIDDEN"},
		{m.SafeAddress, "文三路478号华星大厦", "ADDRESS_HIDDEN"},
		{m.SafeAddress, "阳光小区3栋2单元", "ADDRESS_HIDDEN"},
		{m.SafeAddress, "上海市南京西路100号", "上海市****"},
		{m.SafeName, "张", "NAME_HIDDEN"},
		{m.SafeName, "“Jo” Smith", "NAME_HIDDEN"},
		{m.SafeName, "Émile Zola", "É*"},
		{m.Hide, "anything", "VALUE_HIDDEN"},
		{m.SafeCard, "4111 1111 1111 1234", "****1234"},

		// Lists
		{m.Phone, "18607080613, 13912345678", "186****0613, 139****5678"},
		{m.Phone, "18607080613 13912345678", "186****0613 139****5678"},
		{m.Phone, "18607080613 or 13912345678", "***"},
		{m.Phone, "138 1234 5678", "138****5678"},
		{m.SafePhone, "138 1234 5678；0571-87654321/13912345678", "138****5678；057****4321/139****5678"},
		{m.SafePhone, "415-555-0100, 415-555-0101, none", "PHONE_HIDDEN"},
		{m.Email, "amy@example.com; bo@example.org", "am***@example.com; b***@example.org"},
		{m.Email, "Amy <amy@example.com> or bo@example.org", "***"},
		{m.SafeEmail, "amy@example.com bo@example.org", "am***@example.com b***@example.org"},
		{m.SafeCard, "4111 1111 1111 1234, 5500 0000 0000 0004", "****1234, ****0004"},
		{m.Partial(2, 2), "18607080613,13912345678", "18****13,13****78"},
		{m.Partial(2, 2), "one, two, three", "on****ee"},
		{m.Name, "张三、李四", "张*、李*"},
		{m.SafeName, "Ann Lee, Bob Ray", "A*, B*"},
		{m.SafeName, "Smith, Alice", "S*"},
		{m.Address, "浙江省杭州市西湖区文三路1号；北京市朝阳区建国路2号", "浙江省杭州市****；北京市朝阳区****"},
		{m.Address, "Flat 3; 10 Downing Street", "Flat 3****"},
	} {
		if got, err := c.mask.Mask(t.Context(), c.in); got != c.want || err != nil {
			t.Errorf("%d: %q gave %q, %v; want %q", i, c.in, got, err, c.want)
		}
	}
}

func TestSafeMasksHideEnoughAndAreStable(t *testing.T) {
	hidden := strings.NewReplacer("*", "", "ADDRESS_HIDDEN", "", "NAME_HIDDEN", "")
	shown := func(s string) int { return utf8.RuneCountInString(hidden.Replace(s)) }
	digits := func(s string) int {
		return shown(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }), ""))
	}
	proptest.Check(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.RuneFrom([]rune("0123456789８abA张市 -@.*,"))).Draw(t, "value")
		for i, mask := range []m.Func{m.SafePhone, m.SafeEmail, m.SafeAddress, m.Func(m.SafeName), m.SafeCard} {
			if once := mask(value); mask(once) != once {
				t.Fatalf("mask %d gives %q, then %q", i, once, mask(once))
			}
		}
		value = strings.ReplaceAll(value, "*", "")
		if digits(m.SafePhone(value)) > max(0, digits(value)-4) || shown(m.SafeAddress(value)) > max(0, shown(value)-4) || shown(m.SafeName(value)) > max(0, shown(value)-1) {
			t.Fatalf("too much shown: %q, %q, %q", m.SafePhone(value), m.SafeAddress(value), m.SafeName(value))
		}
	})
}

func TestHideNamesTheKind(t *testing.T) {
	set := m.MustCompile(m.Rule{Key: "gate", With: m.Hide}, m.Rule{Field: m.SecretField, With: m.Hide}, m.Rule{Find: m.FindIP, With: m.Hide})
	got, err := set.Apply(t.Context(), []byte(`{"gate":4711,"password":"hunter2x","log":"from 93.184.216.34"}`))
	if want := `{"gate":"VALUE_HIDDEN","password":"SECRET_HIDDEN","log":"from IP_HIDDEN"}`; string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSafeNameGivesAnInitialOnlyForAWholeJSONValue(t *testing.T) {
	got, err := m.MustCompile(m.Rule{Key: "owner", With: m.SafeName}).Apply(t.Context(), []byte(`{"owner":"Ann Lee","log":"owner: Ann Lee"}`))
	if want := `{"owner":"A*","log":"owner: NAME_HIDDEN"}`; string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAuditID(t *testing.T) {
	// SHA-256 of "abc", from FIPS 180.
	if got := m.AuditID([]byte("abc")); got != "audit_ba7816bf8f01cfea" {
		t.Errorf("got %s", got)
	}
}

func TestFindMasked(t *testing.T) {
	for text, want := range map[string]bool{
		"138****5678": true, "call ****4321": true, "zh***@example.com": true, "寄到浙江省杭州市****": true, "张*": true, "Z*": true,
		"botSECRET_HIDDEN": true, `set name='Z*'`: true, "Use A* here": false, `echo "*** done"`: false,
		"***": true, "Flat ****": true, "hash_0123456789abcdef": true,
		"13812345678": false, "***bold***": false, "2 * 3": false, "select *": false, "a*": false, "**张三**": false, "********": false,
	} {
		if spans, _ := m.FindMasked.Find(t.Context(), text); (len(spans) > 0) != want {
			t.Errorf("%q: got %v", text, spans)
		}
	}
}

func TestRejectMaskedKnowsTheSetsOwnMasks(t *testing.T) {
	refusal := errors.New("refused")
	redacting := m.MustCompile(m.Rule{Key: "pin", With: m.Redact})
	for _, c := range []struct {
		set  *m.RuleSet
		text string
		want error
	}{
		{m.Builtin(), "key: SECRET_HIDDEN", refusal}, {m.Builtin(), "1,张*", refusal}, {m.Builtin(), "print('***')", nil}, {redacting, "print('***')", refusal},
	} {
		if _, err := c.set.RejectMasked(refusal).Apply(t.Context(), []byte(`{"content":"`+c.text+`"}`)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", c.text, err)
		}
	}
}
