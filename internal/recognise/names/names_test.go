package names_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/internal/testkit/spanscore"
)

func broad(text string) []names.Span     { return names.AppendNames(nil, text, names.Broad) }
func strict(text string) []names.Span    { return names.AppendNames(nil, text, names.Strict) }
func addresses(text string) []names.Span { return names.AppendAddresses(nil, text) }

// expectFinds checks that find gives just the spans between ‹ and ›.
func expectFinds(t *testing.T, find func(string) []names.Span, marked ...string) {
	t.Helper()
	for _, want := range marked {
		text := spanscore.Parse(want).Text
		expect.Equal(t, want, spanscore.Text{Text: text, Spans: find(text)}.String())
	}
}

var plainNames = []string{
	"‹Margaret Okafor› called about her refund. She moved to 1420 Birchwood Lane, Apt 4B.",
	"‹王建国›反馈说包裹没收到，他妻子‹李秀英›昨天去问过了。",
	"As agreed with Mrs. ‹Abernathy-Jones›, the hearing is on 4 June.",
	"We have ‹Sean O'Brien›'s signature and ‹Tomasz Wiśniewski›’s.",
	"The tenant, ‹Xiaoling Zhou›, reported a leak.",
	"Kind regards,\r\n‹Anneliese van der Berg›\r\nHead of Sales",
	"Signed by ‹Dolores\u00a0Whitfield› today.",
	"请联系‹欧阳振华›先生，或者 ‹Peter Lindqvist›。",
	"導演‹陳志強›說，電影明年上映。",
	"美国作家‹玛格丽特·米切尔›出生于亚特兰大。",
}

var nobody = []string{
	"Will you mark the ticket as done in May?",
	"Morgan Stanley has offices in San Diego and Sri Lanka.",
	"Install Jenkins and restart Kafka.",
	"margaret.okafor@example.com, @margaret_okafor, https://example.com/Margaret",
	"func (s *Server) handleJohnSmith(w http.ResponseWriter) { elif isinstance(x) }",
	"青少年乘车请系好安全带。",
	"高并发场景下，先计算每个单元格的平方根。",
	"代表团从阿根廷飞往慕尼黑。",
	"",
}

func TestNames(t *testing.T) {
	expectFinds(t, strict, slices.Concat(plainNames, nobody)...)
	expectFinds(t, broad, slices.Concat(plainNames, nobody)...)
}

func TestOnlyTheBroadSettingTakesADoubtfulName(t *testing.T) {
	for _, marked := range []string{"ok so ‹mike› broke it", "‹Hope› told me so."} {
		expectFinds(t, broad, marked)
		expectFinds(t, strict, spanscore.Parse(marked).Text)
	}
}

func TestANameIsFoundWhereverItStands(t *testing.T) {
	for n := range 140 { // past the tokens and the characters that are held at once
		expectFinds(t, broad,
			strings.Repeat("and ", n)+"we asked ‹Margaret Okafor› about it",
			strings.Repeat("的", n)+"客户‹王建国›反馈说包裹没收到"+strings.Repeat("的", 70))
	}
}

func TestScore(t *testing.T) {
	for _, value := range []string{"Margaret Okafor", "Okafor, Margaret", "Dr. Priya Raman", "JAMES T HOLLOWAY", "john smith", "Nguyen Van An", "Li Jianjun", "王建国", "李秀英女士"} {
		if score := names.Read(value).Chance; score < 0.7 {
			t.Errorf("%q scores %.2f", value, score)
		}
	}
	for _, value := range []string{"", "Wireless Mouse", "Acme Logistics Ltd", "San Francisco", "ask Margaret Okafor", "无线鼠标", "杭州市", "42"} {
		if score := names.Read(value).Chance; score > 0.2 {
			t.Errorf("%q scores %.2f", value, score)
		}
	}
}

func TestParts(t *testing.T) {
	for name, want := range map[string][]string{
		"Margaret J. Okafor":  {"Margaret", "Okafor"},
		"Will van Houten Jr.": {"Will", "Houten"},
		"Okafor":              nil,
		"李秀英":                 {"老李", "小李", "秀英"},
		"王建国":                 {"老王", "小王"}, // 建国 also means to found a state
		"欧阳振华":                {"欧阳", "振华"},
		"玛格丽特·米切尔":            {"玛格丽特", "米切尔"},
	} {
		expect.Equal(t, want, slices.Collect(names.Model{}.Parts(name)), name)
	}
}

func TestFindingAllocatesNothing(t *testing.T) {
	text, dst := spanscore.Parse(strings.Join(plainNames, "\n")).Text, make([]names.Span, 0, 32)
	expect.Equal(t, 0, testing.AllocsPerRun(5, func() {
		names.AppendAddresses(names.AppendNames(dst, text, names.Broad), text)
		names.Read("Margaret Okafor")
	}))
}

type failer interface {
	Fatalf(format string, args ...any)
}

// checkSpans checks what a mask relies on, whatever the text.
func checkSpans(t failer, text string) {
	for _, spans := range [][]names.Span{broad(text), strict(text), addresses(text)} {
		end := 0
		for _, s := range spans {
			if s.Start < end || s.End <= s.Start || s.End > len(text) || utf8.ValidString(text) && !utf8.ValidString(text[s.Start:s.End]) {
				t.Fatalf("%q has the spans %v", text, spans)
			}
			end = s.End
		}
	}
	if score := names.Read(text).Chance; !(score >= 0 && score <= 1) {
		t.Fatalf("%q scores %v", text, score)
	}
	for part := range (names.Model{}).Parts(text) {
		if part == "" || !strings.Contains(text, strings.TrimLeft(part, "老小")) && !strings.Contains(text, part) {
			t.Fatalf("%q has the part %q", text, part)
		}
	}
}

func TestSpansAreSound(t *testing.T) {
	pieces := rapid.SampledFrom(append(strings.Fields(`Mr. J. Margaret O' van de - , . # 12 4B 3º SW1A 1AA Street Rue Box Apt address is
		王 建国 · 欧阳 先生 小区 路 八 号楼 栋 A座 é ’ @`), " ", " ", " ", "\n", "\u00a0", "\xe4", "\xff"))
	proptest.Check(t, func(t *rapid.T) { checkSpans(t, strings.Join(rapid.SliceOfN(pieces, 0, 200).Draw(t, "pieces"), "")) })
}

func FuzzFinders(f *testing.F) {
	for _, marked := range slices.Concat(plainNames, nobody, westernAddresses, chineseAddresses) {
		f.Add(spanscore.Parse(marked).Text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkSpans(t, text) })
}
