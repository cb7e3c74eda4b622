package vault

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/rules"
)

var benchRules = map[string]string{
	"masks":        `{audit: {in: meta}, rules: {mask: {use: builtin}}}`,
	"tokens":       `{audit: {in: meta}, rules: [{tools: "*", restore: $}, {mask: {use: builtin, with: token}}]}`,
	"placeholders": `rules: {mask: {use: builtin, with: placeholder}}`,
}

// caller returns a function that makes a call under some rules, as a guard would, and returns the text that the client gets.
func caller(b *testing.B, name string) func(arguments, text string) string {
	v := expect.Must(Open(b.Context(), filepath.Join(b.TempDir(), "vault.db"), sampleKeys()))
	b.Cleanup(func() { v.Close() })
	r := expect.Must(rules.Parse(b.Context(), name, []byte(benchRules[name]), rules.Options{Keys: sampleKeys(), Vault: v}))
	core := sdk.Core{Hooks: []sdk.Hook{r.Hook()}}
	return func(arguments, text string) string {
		serve := func(context.Context, sdk.Call) (json.RawMessage, error) {
			return json.RawMessage(`{"content":[{"type":"text","text":` + text + `}]}`), nil
		}
		result := expect.Must(core.Call(b.Context(), sdk.ToolCall("tool", json.RawMessage(arguments)), serve))
		expect.Equal(b, false, gjson.GetBytes(result, "isError").Bool())
		return gjson.GetBytes(result, "content.0.text").Raw
	}
}

// The goal: new values cost at most 0.3 ms more with placeholders than with masks.
func BenchmarkSmallCall(b *testing.B) {
	const order = `"{\"order_id\":\"ORDER-1001\",\"customer_name\":\"张%c%c\",\"phone\":\"138%08[3]d\",\"email\":\"user%[3]d@example.com\",\"address\":\"浙江省杭州市西湖区文三路%[3]d号\"}"`
	for _, name := range []string{"masks", "placeholders"} {
		for step, values := range []string{"known", "new"} {
			b.Run(name+"/"+values, func(b *testing.B) {
				call := caller(b, name)
				for i := 0; b.Loop(); i += step {
					call(`{"order_id":"ORDER-1001"}`, fmt.Sprintf(order, 0x4e00+i%5000, 0x4e00+i/5000, i))
				}
			})
		}
	}
}

// file returns 1 MB of customers as a JSON string, each written by a format.
func file(head, format, tail string) string {
	text := []byte(head)
	for i := 0; len(text) < 1<<20; i++ {
		name := []string{"Ann Smith", "Pat O'Neill", "张伟", "Maria Garcia"}[i%4]
		text = fmt.Appendf(text, format, i, name, fmt.Sprintf("138%08d", i), fmt.Sprintf("user%d@example.com", i), fmt.Sprintf("Xk%x%cq7Lm", i, "$#ab"[i%4]))
	}
	return string(expect.Must(json.Marshal(string(text) + tail)))
}

// The goal: saving a file costs at most twice reading it.
func BenchmarkFile(b *testing.B) {
	for form, text := range map[string]string{
		"csv":  file("id,customer_name,phone,email,password\n", "%d,%s,%s,%s,%s\n", ""),
		"json": file("[", `{"id": %d, "customer_name": %q, "phone": %q, "email": %q, "password": %q},`+"\n", "{}]"),
	} {
		for _, name := range []string{"tokens", "placeholders"} {
			b.Run(form+"/"+name+"/read", func(b *testing.B) {
				for call := caller(b, name); b.Loop(); {
					call(`{}`, text)
				}
			})
			b.Run(form+"/"+name+"/save", func(b *testing.B) {
				call := caller(b, name)
				for arguments := `{"content":` + call(`{}`, text) + `}`; b.Loop(); {
					call(arguments, `"Saved."`)
				}
			})
		}
	}
}
