package report

import (
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// The first release wrote this log under the built-in rules.
func TestALogOfTheFirstRelease(t *testing.T) {
	s := newSurvey(rulesfile.Builtin())
	expect.OK(t, s.ReadPath("testdata/first-release.jsonl"))
	sum := s.Summary()
	expect.Equal(t, []int64{0, 1, 2, 3}, []int64{sum.Damaged, sum.Malformed, sum.OldLines, sum.Calls})
	expect.Equal(t, Counts{"phone": 2, "email": 2, "name": 2, "address": 2}, sum.Tools[0].Returned)
	expect.Equal(t, Counts{"card": 1, "ip": 1}, sum.Tools[1].Returned)
	expect.Equal(t, []Rule{{Source: "builtin", Text: "the built-in rules", Hits: 10}}, sum.Rules)
}

func TestOldHitsOfTheUsersOwnRules(t *testing.T) {
	for hits, want := range map[string]Counts{
		`"/code/rules.yaml:5":2`: {"other": 2},
		`"rules.yaml:7":2`:       nil, // it keeps its values
		`"restore:0":2`:          nil,
		`"gone.yaml:1":2`:        {"other": 2},
	} {
		expect.Equal(t, want, summarise(logOf(`"event":"POST_CALL_TOOL","outcome":"changed","hits":{`+hits+`}`)).Returned, hits)
	}
}
