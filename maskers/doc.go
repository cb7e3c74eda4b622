// Package maskers hides personal data in JSON and leaves every other byte as it was.
//
// Most programs compile their rules once with [MustCompile], starting from [Builtin] or from
// nothing, and pass the [RuleSet] to an sdk event's Rewrite, or call [RuleSet.Apply] on any JSON.
// The masks also work alone: Phone("13812345678") is "138****5678".
//
// A selected value is never returned in the clear. Invalid JSON, nesting past 256 levels (or the
// calling handler's limit) and a failing mask or finder all give an error and no output. The
// package's own errors hold nothing of the input.
package maskers
