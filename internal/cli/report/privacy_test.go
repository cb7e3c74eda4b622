package report

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/hooktest"
	"github.com/mcphook/mcphook/sdk/rules"
	"github.com/mcphook/mcphook/sdk/service"
)

const (
	privacyRules = "../../../examples/privacy/rules.yaml"
	staff        = `{"rows":[
		{"full_name":"Ana Silva","email":"ana@example.com","password":"hunter2xyz","diagnosis":"asthma","salary":52000},
		{"full_name":"王芳","email":"fang@example.com","password":"tr0ub4dor","diagnosis":"migraine","salary":61000}],
		"owners_by_login":{"rking":{"phone":"13812345678","desk":"B7"},"admin":"ops"},"votes":{"jsmith":2}}`
)

// logOfCalls returns what a real service logs under a rules file.
func logOfCalls(t *testing.T, path string, shadow bool, calls ...hooktest.Call) string {
	t.Helper()
	t.Setenv("MCPHOOK_KEY", maskers.NewKey())
	t.Setenv("DPO_KEY", "the officer's key")
	var log expect.Buffer
	hook := expect.Must(service.New(service.Options{
		Options: sdk.Options{AllowAnonymous: true, Shadow: shadow}, AuditWriter: &log, Rules: expect.Must(rules.Load(t.Context(), path, rules.Options{})),
	}))
	for _, call := range calls {
		expect.Must((&hooktest.Proxy{Handler: hook, Server: "hr"}).CallTool(t.Context(), call))
	}
	expect.Lacks(t, log.String(), "Ana", "王芳", "example.com", "hunter2", "asthma", "52000,", "rking", "jsmith", "admin", "B7")
	return log.String()
}

func callBy(user, tool, data string) hooktest.Call {
	header := http.Header{"X-User": {user}, "X-Tenant": {"acme"}}
	if user == "dpo" {
		header.Set("X-Role-Key", "the officer's key")
	}
	return hooktest.Call{Tool: tool, Header: header, Data: data}
}

func TestWhatThePrivacyOfficerSawIsCounted(t *testing.T) {
	log := logOfCalls(t, privacyRules, false, callBy("dpo", "list_staff", staff), callBy("li", "list_staff", staff))
	sum := summariseUnder(expect.Must(rulesfile.Read(privacyRules)), log)
	personal := Counts{"name": 2, "email": 2, "secret": 2, "phone": 1}
	expect.Equal(t, Caller{"X-Tenant=acme, X-User=dpo", Traffic{Calls: 1, WithData: 1, Returned: personal, Kept: personal}}, sum.Callers[0])
	expect.Equal(t, Caller{"X-Tenant=acme, X-User=li", Traffic{Calls: 1, WithData: 1, Returned: personal}}, sum.Callers[1])
	expect.Equal(t, nil, sum.Tools[0].Unselected, "only shadow mode records these")
}

func unselectedIn(tool Tool) (places []string) {
	for _, p := range tool.Unselected {
		places = append(places, p.Title())
	}
	return places
}

func TestASurveyListsWhatNoRuleSelected(t *testing.T) {
	sum := summarise(logOfCalls(t, "", true, callBy("li", "list_staff", staff), callBy("li", "query", "email,diagnosis\nana@example.com,asthma\nfang@example.com,gout\n")))
	expect.Equal(t, []string{"$.owners_by_login.*", "$.owners_by_login.*.desk", "$.rows[*].diagnosis", "$.rows[*].salary", "$.votes.*"}, unselectedIn(sum.Tools[0]))
	expect.Equal(t, []string{"$ under “diagnosis”"}, unselectedIn(sum.Tools[1]))
	expect.Equal(t, 0, sum.Masked())
}

func TestASurveyCoversAToolThatHasNoRules(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yaml")
	expect.OK(t, os.WriteFile(path, []byte("rules: {tools: other, mask: {use: builtin}}"), 0o600))
	expect.Contains(t, strings.Join(unselectedIn(summarise(logOfCalls(t, path, true, callBy("li", "list_staff", staff))).Tools[0]), " "), "$.rows[*].email")
}

func TestASurveysLineIsBounded(t *testing.T) {
	var members []string
	words := strings.Fields("order item price total status region amount currency discount invoice payment product category shipment warehouse")
	for _, outer := range words {
		var inner []string
		for _, a := range words {
			inner = append(inner, fmt.Sprintf(`%q:{"id":1,"type":2,"code":3,"size":4,"level":5,"count":6}`, a))
		}
		members = append(members, fmt.Sprintf("%q:{%s}", outer, strings.Join(inner, ",")))
	}
	log := logOfCalls(t, "", true, callBy("li", "wide", "{"+strings.Join(members, ",")+"}"))
	var values int64
	for _, p := range summarise(log).Tools[0].Unselected {
		values += p.Values
	}
	expect.Equal(t, int64(6*len(words)*len(words)), values)
	expect.Equal(t, true, len(log) < 16<<10)
}
