package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/tidwall/gjson"
)

// Results are those of a rules file's tests.
type Results struct {
	Tests       []TestResult
	Unexercised []*rulesfile.Source
	Warnings    []*rulesfile.Error
}

// TestResult has a Failure, which quotes the test's values, unless the test passed.
type TestResult struct {
	Source  *rulesfile.Source
	Failure string
}

// Failed returns the tests that failed.
func (r Results) Failed() []TestResult {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(t TestResult) bool { return t.Failure == "" })
}

// RunTests checks a rules file and runs its tests, with a throwaway key and no environment.
func RunTests(ctx context.Context, text rulesfile.Text) (Results, error) {
	env := rulesfile.Offline()
	p, err := policy.Load(text, env)
	if err != nil {
		return Results{}, err
	}
	var trace policy.Trace
	p = p.Trial(&trace)
	results := Results{Warnings: p.File.Warnings}
	for _, test := range p.File.Tests {
		if err := expandTest(ctx, &test, env); err != nil {
			return Results{}, err
		}
		seen, err := exchangeOf(ctx, p, test)
		if err != nil {
			return Results{}, err
		}
		results.Tests = append(results.Tests, TestResult{test.Source, judge(test, seen)})
	}
	results.Unexercised = slices.DeleteFunc(p.File.Rules(), trace.Used)
	return results, nil
}

// exchange is what both ends of a call saw.
type exchange struct {
	arguments json.RawMessage // as the server got them
	copies    []gjson.Result  // of the result, as the client got it: the data, if there is any, then the text
	refusal   *Refusal
}

func exchangeOf(ctx context.Context, p *policy.Policy, test rulesfile.Test) (seen exchange, err error) {
	call := Call{Server: test.Server, Tool: test.Tool, Resource: test.Resource, Prompt: test.Prompt, Arguments: test.Args}.forCore(p)
	maps.Copy(call.Header, test.Caller)
	arguments, result, err := tryCall(ctx, p.Hook(), call, []byte(resultOf(test)))
	if seen.arguments = arguments; errors.As(err, &seen.refusal) {
		return seen, nil
	}
	for _, path := range []string{"structuredContent", "content.0.text", "contents.0.text", "messages.0.content.text"} {
		if got := gjson.GetBytes(result, path); got.Exists() {
			seen.copies = append(seen.copies, got)
		}
	}
	return seen, err
}

// resultOf answers as servers do: with text and, from a tool, with data as structuredContent too.
func resultOf(test rulesfile.Test) string {
	text, data := cmp.Or(string(test.Result), `""`), ""
	if text[0] != '"' {
		text, data = quoted(text), `,"structuredContent":`+text
	}
	switch {
	case test.Resource != "":
		return `{"contents":[{"uri":` + quoted(test.Resource) + `,"text":` + text + `}]}`
	case test.Prompt != "":
		return `{"messages":[{"role":"user","content":{"type":"text","text":` + text + `}}]}`
	}
	return `{"content":[{"type":"text","text":` + text + `}]` + data + `}`
}
