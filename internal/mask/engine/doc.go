// Package engine applies masking rules to JSON. It turns rules and findings into edits, and knows nothing of people.
//
// A walker takes a document's items from package doc, and records edits. Bytes outside the edits are
// copied, so nothing else can change. docs/architecture.md follows one value all the way. The parts, in
// the order in which a value meets them:
//
//   - call.go runs the passes over a reply's documents, within the bounds of limits.go.
//   - document.go has each batch of items read and judged.
//   - walk.go goes through containers, and place.go works out which rules select each value.
//     Paths come from automaton.go and conditions.go, and keys from key.go. Most members need no place: members.go.
//   - scalar.go handles a string or number. If no rule selects it whole, text.go walks any JSON in it
//     (embedded.go) and gathers spans from the rest (find.go), whose overlaps spans.go settles.
//   - mask.go calls the masks, edits.go holds the edits, and output.go writes the result.
//   - report.go says what was done, and memory.go carries values to later replies.
//
// [Reach] answers the same questions with no document, for relaxing a schema.
package engine
