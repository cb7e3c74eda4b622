package maskers

import (
	"context"
	"errors"
	"reflect"

	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/mask/formula"
	"github.com/mcphook/mcphook/internal/text/kindword"
)

// A Mask turns a selected value (the text of a string, span or number) into what is shown in its
// place. It is called concurrently, and may be called more than once for a value.
//
// Write one as a [Func], a [ContextFunc], an [AppendFunc] or a [ValueFunc], by what it needs.
type Mask interface {
	Mask(ctx context.Context, value string) (string, error)
}

// Func is a Mask that cannot fail. It can also be called directly.
type Func func(value string) string

// Mask returns f(value).
func (f Func) Mask(_ context.Context, value string) (string, error) { return f(value), nil }

// ContextFunc is a Mask that may block or fail. Its error fails the whole reply.
type ContextFunc func(ctx context.Context, value string) (string, error)

// Mask returns f(ctx, value).
func (f ContextFunc) Mask(ctx context.Context, value string) (string, error) { return f(ctx, value) }

// AppendFunc is a Mask that needs no allocation, which counts in a list of thousands of values.
// It appends the mask of value to dst, and must keep neither: their memory is used again.
type AppendFunc func(dst []byte, value string) []byte

// Mask returns what f appends.
func (f AppendFunc) Mask(_ context.Context, value string) (string, error) {
	return string(f(nil, value)), nil
}

// Value is a selected string, span or number.
type Value struct {
	Text   string
	Number bool
	// In is the whole string that the value is In[Start:End] of, unescaped and with no span masked.
	// In JSON that a string holds, it is the innermost string.
	In         string
	Start, End int

	Kind  string // of the rule, as [Rule.Kind] gives it
	Whole bool   // it is all of a JSON member's value or element, and not a span of text
	// Quoting says how its place is written, if the rules have had the text read: "json", "double", "single",
	// "yaml", "csv", "csv-quoted", "markdown", "markup" or "number". It is empty for free text.
	Quoting string

	// These are for a [Reversible] mask.
	Embedded bool   // it is in JSON that a string holds, such as a file, which is no copy of another document
	Spelling string // how that JSON writes it if it has a backslash or needless escapes, such as `\u5f20` for 张
	// FileSpelling is how the outermost such JSON writes it, if any level adds needless escapes.
	FileSpelling string
}

// Reversible is a Mask that can be undone and shows nothing of its value, as [Keys.Token] does. So it is also
// given what an overlapping span leaves of a value, where any other mask would yield to [Hide], and
// its result is never quoted or escaped in text.
type Reversible struct {
	ValueFunc
	// Split, if set, names the pieces of v.Text to mask, in order. What is between them stays as it is written.
	Split func(v Value, piece func(start, end int))
}

// ValueFunc is a Mask that needs more than the text: its kind, whether it is a number, or what is around it.
// It returns the Text to show. With Number set, that must be a JSON number, and it is written without
// quotes if it takes the place of a whole string or number.
type ValueFunc func(ctx context.Context, v Value) (Value, error)

// Mask calls f with a value that is a whole string.
func (f ValueFunc) Mask(ctx context.Context, value string) (string, error) {
	masked, err := f(ctx, Value{Text: value, In: value, End: len(value)})
	if err != nil {
		return "", err
	}
	return masked.Text, nil
}

// A rule set knows these two by comparing with ==, as a reader's caller knows io.EOF.
var (
	// Keep leaves a value as it is, and shields it from later rules.
	Keep Mask = keep{}
	// Drop removes a member, an element or a found span. A whole document is emptied instead.
	// Only a rule set can do that, so calling its Mask method, as a wrapper would, gives [ErrWrapped].
	Drop Mask = drop{}
)

// ErrWrapped is the error of [Drop] or [FindRepeated] when other code calls it, in place of a rule naming it.
var ErrWrapped = errors.New("maskers.Drop and maskers.FindRepeated work only when a rule names them, and cannot be wrapped")

type keep struct{}

func (keep) Mask(_ context.Context, value string) (string, error) { return value, nil }

type drop struct{}

func (drop) Mask(context.Context, string) (string, error) { return "", ErrWrapped }

// Chain applies masks in order, each to the result of the one before. If one is Drop, so is the chain.
// It is nil, which Compile refuses, if there is no mask or one is nil.
func Chain(masks ...Mask) Mask {
	var links []Mask
	for _, m := range masks {
		switch {
		case isNil(m):
			return nil
		case m == Drop:
			return Drop
		case m != Keep:
			links = append(links, m)
		}
	}
	if len(masks) == 0 {
		return nil
	} else if len(links) == 0 {
		return Keep
	}
	return ValueFunc(func(ctx context.Context, v Value) (_ Value, err error) {
		for i := 0; i < len(links) && err == nil; i++ {
			v.Text, v.Number, err = maskValue(ctx, links[i], v)
		}
		return v, err
	})
}

func maskValue(ctx context.Context, m Mask, v Value) (text string, number bool, err error) {
	if reversible, is := m.(Reversible); is {
		m = reversible.ValueFunc
	}
	if f, is := m.(ValueFunc); is {
		v, err = f(ctx, v)
		return v.Text, v.Number, err
	}
	text, err = m.Mask(ctx, v.Text)
	return text, false, err
}

// isNil is also true of a nil function in an interface, such as Func(nil), which would panic on the first value.
func isNil[T any](maskOrFinder T) bool {
	v := reflect.ValueOf(maskOrFinder)
	return !v.IsValid() || v.Kind() == reflect.Func && v.IsNil()
}

func compileMask(m Mask, kind string) (engine.Mask, error) {
	if isNil(m) {
		return engine.Mask{}, errors.New("it has no mask; set With")
	}
	if m == Keep || m == Drop {
		return engine.Mask{Keep: m == Keep, Drop: m == Drop}, nil
	}
	switch m := m.(type) {
	case hide:
		word := kindword.Of(kind)
		return engine.Mask{Append: func(dst []byte, value string) []byte { return formula.Hide(dst, value, word) }}, nil
	case safeName:
		return engine.Mask{Append: formula.SafeName, WholeOnly: true, Hidden: kindword.Of(string(NameField))}, nil
	case Reversible:
		compiled := engine.Mask{Value: compileValueFunc(m.ValueFunc), Reversible: true}
		if m.Split != nil {
			compiled.Split = func(v engine.Value, piece func(start, end int)) { m.Split(Value(v), piece) }
		}
		return compiled, nil
	case ValueFunc:
		return engine.Mask{Value: compileValueFunc(m)}, nil
	case AppendFunc:
		return engine.Mask{Append: m}, nil
	}
	return engine.Mask{Text: m.Mask}, nil
}

func compileValueFunc(f ValueFunc) func(context.Context, engine.Value) (engine.Value, error) {
	return func(ctx context.Context, v engine.Value) (engine.Value, error) {
		masked, err := f(ctx, Value(v))
		return engine.Value(masked), err
	}
}
