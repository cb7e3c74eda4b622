package audit

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/sdk"
)

// An encoder writes lines as their tags say. Reflection would take a fifteenth of a small call's time.
type encoder struct{ out []byte }

func (e *encoder) line(l *Line) {
	e.out = append(l.Time.AppendFormat(append(e.out, `{"time":"`...), time.RFC3339Nano), '"')
	e.text("event", l.Event)
	e.text("server", l.Server)
	e.text("tool", l.Tool)
	e.text("method", l.Method)
	e.name("outcome").quote(string(l.Outcome))
	if l.Shadow {
		e.name("shadow").raw("true")
	}
	e.text("user", l.User)
	e.record(&l.Record)
	e.count("bytes_in", l.BytesIn)
	e.count("bytes_out", l.BytesOut)
	if l.DurationMS != 0 {
		e.out = strconv.AppendFloat(e.name("duration_ms").out, l.DurationMS, 'f', -1, 64)
	}
	e.raw("}\n")
}

func (e *encoder) record(r *sdk.Record) {
	e.text("audit_id", r.AuditID)
	e.text("call_id", r.CallID)
	e.text("reason", r.Reason)
	if len(r.Headers) > 0 {
		e.name("headers").raw("{")
		for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
			e.key(name).quote(r.Headers[name])
		}
		e.raw("}")
	}
	e.findings("found", r.Found)
	e.count("restored", r.Restored)
	e.count("old_key", r.OldKey)
	e.count("withheld", r.Withheld)
	e.findings("kept", r.Kept)
	e.findings("unselected", r.Unselected)
	e.hits(r.Hits)
}

func (e *encoder) findings(name string, found []sdk.Finding) {
	if len(found) == 0 {
		return
	}
	e.name(name).raw("[")
	for _, f := range found {
		e.separate().raw("{")
		e.text("kind", f.Kind)
		e.text("path", f.Path)
		e.text("label", f.Label)
		e.name("count").number(f.Count)
		e.raw("}")
	}
	e.raw("]")
}

// hits writes two objects that go by rule: the counts, and the names of those rules that have one.
func (e *encoder) hits(hits []sdk.Hit) {
	if len(hits) == 0 {
		return
	}
	e.name("hits").raw("{")
	for _, hit := range hits {
		e.key(hit.Rule).number(hit.Count)
	}
	e.raw("}")
	if !slices.ContainsFunc(hits, func(hit sdk.Hit) bool { return hit.Name != "" }) {
		return
	}
	e.name("rules").raw("{")
	for _, hit := range hits {
		if hit.Name != "" {
			e.key(hit.Rule).quote(hit.Name)
		}
	}
	e.raw("}")
}

// text and count leave out a member that is empty.
func (e *encoder) text(name, value string) {
	if value != "" {
		e.name(name).quote(value)
	}
}

func (e *encoder) count(name string, value int) {
	if value != 0 {
		e.name(name).number(value)
	}
}

// name starts a member whose name needs no escapes, and key any other.
func (e *encoder) name(name string) *encoder { return e.separate().raw(`"`).raw(name).raw(`":`) }

func (e *encoder) key(name string) *encoder { return e.separate().quote(name).raw(":") }

func (e *encoder) separate() *encoder {
	if last := e.out[len(e.out)-1]; last != '{' && last != '[' {
		e.out = append(e.out, ',')
	}
	return e
}

func (e *encoder) raw(text string) *encoder {
	e.out = append(e.out, text...)
	return e
}

func (e *encoder) number(n int) { e.out = strconv.AppendInt(e.out, int64(n), 10) }

// separators end a line for some readers, which a client could then make see a line that was never written.
var separators = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)

func (e *encoder) quote(text string) *encoder {
	if utf8.RuneCountInString(text) == len(text) && utf8.ValidString(text) {
		e.out = jsonscan.AppendQuoted(e.out, text)
		return e
	}
	valid := string([]rune(text)) // with U+FFFD for each stray byte
	return e.raw(separators.Replace(string(jsonscan.AppendQuoted(nil, valid))))
}
