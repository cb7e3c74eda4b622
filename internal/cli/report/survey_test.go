package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestWhatWhereAndToWhom(t *testing.T) {
	sum := summarise(crmLog)
	expect.Equal(t, Traffic{
		Calls: 4, WithData: 2, Denied: 1, Restored: 1, Returned: Counts{"phone": 1203, "other": 2, "name": 1}, Sent: Counts{"email": 1},
	}, sum.Traffic)
	query := sum.Tools[0]
	expect.Equal(t, []Place{
		{Kind: "phone", Path: "$.rows[*].phone", Values: 1203},
		{Kind: "other", Path: "$.rows[*].salary", Values: 2},
		{Kind: "name", Path: "$.note", Label: "Contact", Values: 1},
	}, query.Places)
	expect.Equal(t, Caller{"X-User=li", Traffic{Calls: 1, WithData: 1, Restored: 1, Returned: Counts{"phone": 3}}}, query.Callers[1])
	expect.Equal(t, []Place{{Sent: true, Kind: "email", Path: "$.q", Values: 1}}, sum.Tools[1].Places)
	expect.Equal(t, []Reveal{{"dpo", 1, 4}}, sum.Reveals)
	expect.Equal(t, nil, sum.Notes())
}

func TestRulesThatNeverFire(t *testing.T) {
	idle := func(log string) (sources []string) {
		for _, r := range summarise(log).IdleRules() {
			sources = append(sources, r.Source)
		}
		return sources
	}
	expect.Equal(t, []string{"crm.yaml:6", "crm.yaml:7", "crm.yaml:8"}, idle(crmLog))
	expect.Equal(t, []string{"crm.yaml:6", "crm.yaml:7"},
		idle(crmLog+logOf(result+`"outcome":"changed","hits":{"builtin:9":1}`)), "a built-in rule counts for use")
	expect.Equal(t, Rule{Source: "crm.yaml:5", Name: "pay", Text: "{name: pay, path: $..salary, with: redact}", Hits: 2}, summarise(crmLog).Rules[1])
	expect.Equal(t, []string{"crm.yaml:7", "crm.yaml:8"},
		idle(crmLog+logOf(result+`"outcome":"changed","hits":{"/code/rules.yaml:6":1}`)), "a packaged file")
	expect.Equal(t, []string{"crm.yaml:3", "crm.yaml:6", "crm.yaml:7", "crm.yaml:8"},
		idle(logOf(result+`"outcome":"changed","hits":{"crm.yaml:6":1},"rules":{"crm.yaml:6":"pay"}`)), "a named rule that has moved")
	expect.Equal(t, 5, len(idle(logOf(result+`"outcome":"changed","hits":{"crm.yaml:6":1},"rules":{"crm.yaml:6":"gone"}`))), "a named rule that was removed")

	other := summarise(logOf(result + `"outcome":"changed","hits":{"C:\\team\\other.yaml:4":7,"restore:0":1}`))
	expect.Equal(t, []Rule{{Source: "other.yaml:4", Hits: 7}}, other.UnknownRules)
	expect.Contains(t, strings.Join(other.Notes(), "\n"), "other.yaml:4", "--rules")
}

func TestUsesOfTheBuiltinRulesOnArgumentsAndResultsCountApart(t *testing.T) {
	text := rulesfile.Text{Name: "r.yaml", Data: []byte("rules:\n- mask_arguments: {use: builtin}\n- mask: {use: builtin}")}
	rules := summariseUnder(text, logOf(request+`"outcome":"changed","hits":{"builtin:9":1}`, result+`"outcome":"changed","hits":{"builtin:9":20}`)).Rules
	expect.Equal(t, []int64{1, 20}, []int64{rules[0].Hits, rules[1].Hits})
}

func TestACallCountsOnceWhicheverEventsAreLogged(t *testing.T) {
	pre, post := request+`"tool":"t","outcome":`, result+`"tool":"t","outcome":`
	for about, lines := range map[string][]string{
		"both":              {pre + `"passed"`, post + `"changed"`, pre + `"changed"`, post + `"failed"`},
		"results only":      {post + `"changed"`, post + `"passed"`},
		"requests only":     {pre + `"passed"`, pre + `"denied"`},
		"one refused":       {pre + `"denied"`, pre + `"passed"`, post + `"passed"`},
		"refused in shadow": {pre + `"denied","shadow":true`, post + `"passed","shadow":true`, pre + `"passed"`, post + `"passed"`},
		"among listings":    {`"event":"POST_LIST_TOOLS","outcome":"changed"`, post + `"passed"`, post + `"passed","method":"tools/call"`},
	} {
		expect.Equal(t, 2, summarise(logOf(lines...)).Calls, about)
	}
}

func TestWhichWayAGuardsMessagesRun(t *testing.T) {
	for members, sent := range map[string]bool{
		`"event":"RESPONSE","method":"resources/read"`:             false,
		`"event":"NOTIFICATION","method":"notifications/progress"`: false,
		`"event":"NOTIFICATION","method":"sampling/createMessage"`: false,
		`"event":"REQUEST","method":"prompts/get"`:                 true,
	} {
		expect.Equal(t, sent, summarise(logOf(members + "," + phones)).Tools[0].Places[0].Sent, members)
	}
}

func TestTheOrderOfLinesAndHeadersDoesNotMatter(t *testing.T) {
	log := crmLog + logOf(result+`"headers":{"A":"1","B":"2"},`+phones, result+`"headers":{"B":"2","A":"1"},`+phones)
	want := summarise(log)
	expect.Equal(t, "A=1, B=2 2", fmt.Sprint(want.Callers[1].Name, " ", want.Callers[1].Calls))
	lines, random := slices.Collect(strings.Lines(log)), rand.New(rand.NewPCG(1, 2))
	for range 10 {
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		expect.Equal(t, want, summarise(strings.Join(lines, "")))
	}
}

func TestAFloodOfNamesIsBoundedAndLosesNoCount(t *testing.T) {
	var invented, leaking []string
	for i := range 2 * maxTools {
		invented = append(invented, fmt.Sprintf(result+`"tool":"invented%d","outcome":"passed"`, i))
		leaking = append(leaking, fmt.Sprintf(result+`"tool":"t%d","outcome":"changed","found":[{"kind":"k%[1]d","count":1}]`, i))
	}
	sum := summarise(logOf(invented...) + crmLog)
	expect.Equal(t, "query", sum.Tools[0].Name, "a tool with findings keeps its name")

	sum = summarise(logOf(leaking...))
	expect.Equal(t, []int{maxTools + 1, maxKinds}, []int{len(sum.Tools), len(sum.Returned)})
	expect.Equal(t, []int64{2 * maxTools, 2 * maxTools}, []int64{sum.Calls, sum.Returned.Total()})
	expect.Contains(t, strings.Join(sum.Notes(), "\n"), others)
}
