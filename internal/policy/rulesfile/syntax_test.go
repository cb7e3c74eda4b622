package rulesfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const wellTyped = `version: 1
rules:
  - reject_masked: true
  - tools: "get_*"
    server: crm
    mask:
      # the shop's own
      - {path: "$.store.phone", with: keep}
      - path: "$.items[*].note"
        find: {regexp: 'EMP-\d{6}'}
        with: redact

      - {key: 'internal_*', with: drop}
      - use: builtin
  - deny: "delete_*"
    message: Don't.
tests:
  - tool: get_order
    result: {phone: "13812345678"}
    want: {phone: "138****5678"}
`

func TestEachMisindentedLineIsNamed(t *testing.T) {
	// By line and extra spaces, the slips that leave valid YAML with another meaning.
	stillYAML := map[[2]int]string{{4, 4}: "indented too far", {13, 4}: "indented too far", {15, 4}: `unknown key in a mask rule: "deny"`, {17, 4}: `unknown key in a block: "tests"`}
	lines := strings.Split(wellTyped, "\n")
	for i, line := range lines {
		for _, by := range []int{-1, 1, 2, 4} {
			right := indent(line, " ")
			if strings.Trim(line, " ") == "" || strings.Contains(line, "#") || right+by < 0 {
				continue
			}
			typed := slices.Clone(lines)
			typed[i] = strings.Repeat(" ", right+by) + line[right:]
			fix := cmp.Or(stillYAML[[2]int{i + 1, by}], fmt.Sprintf("from %d to %d spaces", right+by, right))
			mistake{strings.Join(typed, "\n"), i + 1, fix}.check(t, Offline())
		}
	}
}

func TestEachLineAtTheMarginIsNamed(t *testing.T) {
	lines := strings.Split(wellTyped, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, " ") && !strings.Contains(line, "#") {
			typed := slices.Clone(lines)
			typed[i] = strings.TrimSpace(line)
			mistake{strings.Join(typed, "\n"), i + 1, ""}.check(t, Offline())
		}
	}
}

func TestEachMissingBracketOrColonIsNamed(t *testing.T) {
	const file = wellTyped + "  - {result: [a, {b: c}], absent: [c], tool: get_order}\n"
	for _, found := range regexp.MustCompile(`(?m)([}\]])(?:[,}]|$)|^[ -]*[a-z_]+(:)`).FindAllStringSubmatchIndex(file, -1) {
		at := max(found[2], found[4])
		mistake{file[:at] + file[at+1:], 1 + strings.Count(file[:at], "\n"), "add " + file[at:at+1]}.check(t, Offline())
	}
}

func TestKeyWithStrayPunctuation(t *testing.T) {
	for _, key := range []string{"nickname.", ".nickname", "nickname;", "nickname。"} {
		mistake{entry("{key: " + key + ", with: drop}"), 3, `would miss "nickname"`}.check(t, Offline())
		expect.Must(Text{Data: []byte(entry(`{key: "` + key + `", with: drop}`))}.Parse(Env{}))
	}
}

func TestEachUnclosedQuoteIsNamed(t *testing.T) {
	const inJSON = "{\n  \"rules\": [\n    {\"deny\": \"a\"},\n    {\"mask\": {\n      \"use\": \"builtin\"\n    }}\n  ]\n}\n"
	for _, file := range []string{wellTyped, inJSON} {
		for _, quoted := range regexp.MustCompile(`".*?"|'[^\n']*'`).FindAllStringIndex(file, -1) {
			end := quoted[1] - 1
			mistake{file[:end] + file[end+1:], 1 + strings.Count(file[:end], "\n"), "add " + file[end:end+1]}.check(t, Offline())
		}
	}
}

func TestASwallowedItemIsAnErrorThoughItIsValidYAML(t *testing.T) {
	mistake{"rules:\n  - deny:\n      - a\n        - b\n", 4, "indented too far"}.check(t, Env{})
}
