package trial

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/leak"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

// judge returns what is wrong, a line a fault.
func judge(test rulesfile.Test, seen exchange) string {
	switch wantDenied := test.Denied != nil && *test.Denied; {
	case wantDenied && seen.refusal != nil && seen.refusal.Denied:
		return ""
	case seen.refusal != nil:
		return "the call was refused: " + seen.refusal.Error()
	case wantDenied:
		return "the call was not denied"
	}
	var faults []string
	if test.WantArgs != nil {
		faults = differences("want_args", nil, gjson.ParseBytes(test.WantArgs), gjson.ParseBytes(seen.arguments))
	}
	copies := seen.copies
	if test.Want != nil {
		faults = append(faults, differences("want", nil, gjson.ParseBytes(test.Want), copies[0])...)
	}
	for _, value := range test.Absent {
		if i := slices.IndexFunc(copies, func(got gjson.Result) bool { return leak.In(got, value) }); i >= 0 {
			faults = append(faults, fmt.Sprintf("absent: %q is still in %s", value, copies[i].Raw))
		} else if !leak.In(gjson.ParseBytes(test.Result), value) {
			faults = append(faults, fmt.Sprintf("absent: %q is not in the test's result to begin with, so this checks nothing", value))
		}
	}
	return strings.Join(faults, "\n")
}

// differences compares by path. The order of members does not count, and JSON in a string may be wanted as if inline.
func differences(what string, at engine.Location, want, got gjson.Result) (faults []string) {
	switch {
	case want.Type == gjson.JSON && got.Type == gjson.String && jsonscan.Validate(got.Str, jsonscan.DefaultMaxDepth) == nil:
		return differences(what, at, want, gjson.Parse(got.Str))
	case want.IsObject() && got.IsObject():
		wanted, gotten := want.Map(), got.Map()
		all := maps.Clone(wanted)
		maps.Copy(all, gotten)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			faults = append(faults, differences(what, append(at, engine.Step{Name: name, Index: -1}), wanted[name], gotten[name])...)
		}
	case want.IsArray() && got.IsArray() && len(want.Array()) == len(got.Array()):
		gotten := got.Array()
		for i, element := range want.Array() {
			faults = append(faults, differences(what, append(at, engine.Step{Index: i}), element, gotten[i])...)
		}
	case want.Raw != got.Raw && (want.Type != gjson.String || got.Type != gjson.String || want.Str != got.Str):
		faults = []string{fmt.Sprintf("%s: %s\n  - %s\n  + %s", what, at, describe(want), describe(got))}
	}
	return faults
}

func describe(value gjson.Result) string {
	if !value.Exists() {
		return "(no such member)"
	}
	return value.Raw
}
