package judge

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestAPlainValueIsJudgedAsAnyOther(t *testing.T) {
	pieces := map[lexicon.Kind][]string{
		phone:   {"1", "138", "0000", "2024", "-", "."},
		mail:    {"a", "li", "@", ".", "example.com", "7", "at"},
		address: {"地址", "文三路", "市", "请", "的", " ", "1", "90", "号"},
		name:    {"张", "欧阳", "三", "公司", "的", "·"},
	}
	j, plain := newRig(nil, nil), 0
	proptest.Check(t, func(t *rapid.T) {
		for _, kind := range []lexicon.Kind{phone, mail, address, name} {
			value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces[kind]), 1, 6).Draw(t, "value"), "")
			c := candidate{Claim: lexicon.Claim{Kind: kind}, value: value, bare: rapid.Bool().Draw(t, "bare"), inCode: rapid.Bool().Draw(t, "in code")}
			if isPlain(kind, value) {
				if plain++; j.veto(c) != "" {
					t.Errorf("%q is spared as %s", value, j.veto(c))
				}
			}
			line := value + rapid.SampledFrom([]string{" x=1", " ext=12 a=b", " and=Li", " 5=1", "&a=b", " a b"}).Draw(t, "rest")
			if n := plainLength(kind, line); n > 0 && (n != lengthOf(line, kind, doc.Word) || listGap(line[n:], kind) != 0) {
				t.Errorf("the value that starts %q is not %q", line, line[:n])
			}
		}
	})
	if plain == 0 {
		t.Error("no value was plain")
	}
}
