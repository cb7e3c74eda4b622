package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOnlyTheToolSeesTheNumber(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	token := regexp.MustCompile(`tok1_[a-z2-7]+9`).FindString(out.String())
	want := `client reads: {"id":"C-7","phone":"TOKEN"}
client sends: send_sms to TOKEN
tool gets:    send_sms to 13812345678
client reads: {"status":"sent to TOKEN"}
`
	if diff := cmp.Diff(want, strings.ReplaceAll(out.String(), token, "TOKEN")); diff != "" {
		t.Error(diff)
	}
}
