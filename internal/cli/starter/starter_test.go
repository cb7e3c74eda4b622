package starter

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

var generated = regexp.MustCompile(`(?m)^      - (\{(?:path|key|field).*)$`)

func TestRulesFile(t *testing.T) {
	for text, want := range map[string][]string{
		`{"status": "PAID"}`: nil,
		`{"users": [{"mobile": 13812345678}, {"mobile": "13912345678"}]}`:   {`{path: "$.users[*].mobile", with: safe_phone}`},
		`{"note": "call 13812345678"}`:                                      {`{path: "$.note", find: phone, with: safe_phone}`},
		`{"raw": "{\"e-mail\": \"li@example.com\"}"}`:                       {`{path: "$.raw['e-mail']", with: safe_email}`},
		`{"a\"b'c": {"vcard:email": "li@example.com"}}`:                     {`{path: "$['a\"b\\'c']['vcard:email']", with: safe_email}`},
		`{"customer": {"first_name": "tom"}}`:                               {`{path: "$.customer.first_name", with: safe_name}`},
		`{"u1001": {"phone": "13812345678"}}`:                               {`{path: "$[*].phone", with: safe_phone}`},
		`{"张三的资料": {"姓名": "张三"}}`:                                           {`{path: "$[*]", find: name_strict, with: safe_name}`, `{path: "$[*].姓名", with: safe_name}`},
		`{"password": "password", "status": "PAID"}`:                        {`{field: secret, with: hide}`},
		"张三的电话: 13812345678":                                                {`{path: "$", find: name_strict, with: safe_name}`, `{field: phone, with: safe_phone}`},
		`{"a": {"key": "phone", "value": "13812345678"}, "tel": "5550100"}`: {`{path: "$.tel", with: safe_phone}`, `{field: phone, with: safe_phone}`},
	} {
		sample := expect.Must(trial.ReadSample(strings.NewReader(text)))
		file := expect.Must(RulesFile(t.Context(), []trial.Sample{sample}))
		var got []string
		for _, line := range generated.FindAllStringSubmatch(file, -1) {
			got = append(got, line[1])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
		masked := func(p *policy.Policy) string {
			return string(expect.Must(trial.Mask(t.Context(), p, trial.Call{}, sample, false)).Output)
		}
		written := expect.Must(trial.LoadTested(t.Context(), rulesfile.Text{Data: []byte(file)}, rulesfile.Env{}))
		if got, want := masked(written), masked(expect.Must(policy.Load(rulesfile.Builtin(), rulesfile.Env{}))); got != want {
			t.Errorf("the file gives %s, the built-in rules %s", got, want)
		}
	}
}

func TestWhatNoRuleSelectedIsListedInComments(t *testing.T) {
	var samples []trial.Sample
	for _, text := range []string{
		`{"phone": "13812345678", "visits": [{"diagnosis": "flu"}, {"diagnosis": "gout"}], "owners_by_login": {"rking": {"team": "ops", "phone": "13912345678"}}}`,
		"sku,salary\nA,52000\nB,61000\n",
	} {
		samples = append(samples, expect.Must(trial.ReadSample(strings.NewReader(text))))
	}
	file := expect.Must(RulesFile(t.Context(), samples))
	expect.Contains(t, file, `# - {path: "$.visits[*].diagnosis", with: hide}`, `# - {key: "salary", with: hide}`, `# - {path: "$.owners_by_login.*.team", with: hide}`)
	expect.Lacks(t, file, "flu", "52000", "rking", `# - {path: "$.phone"`)

	enabled := regexp.MustCompile(`# (- .*with: hide\})`).ReplaceAllString(file, "$1")
	p := expect.Must(policy.Load(rulesfile.Text{Data: []byte(enabled)}, rulesfile.Env{}))
	for _, sample := range samples {
		expect.Lacks(t, string(expect.Must(trial.Mask(t.Context(), p, trial.Call{}, sample, false)).Output), "flu", "52000", "ops")
	}
}
