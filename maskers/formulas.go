package maskers

import (
	"context"

	"github.com/mcphook/mcphook/internal/mask/formula"
	"github.com/mcphook/mcphook/internal/text/kindword"
)

// A buffer of this size stays on the stack, and holds nearly every mask.
const usualLength = 64

// AgentRun's reference masks, and Redact. Lengths count characters; all but Email first trim white space.
// Each item of a list, such as "18607080613, 13912345678", is masked by itself.
var (
	// Phone gives 138****5678, or *** for seven characters or fewer.
	Phone Func = func(s string) string { return string(formula.Phone(make([]byte, 0, usualLength), s)) }
	// Email gives zh***@example.com, or *** if there is no @.
	Email Func = func(s string) string { return string(formula.Email(make([]byte, 0, usualLength), s)) }
	// Address gives the first six characters and ****, or *** for six or fewer.
	Address Func = func(s string) string { return string(formula.Address(make([]byte, 0, usualLength), s)) }
	// Name gives the first character and *.
	Name Func = func(s string) string { return string(formula.Name(make([]byte, 0, usualLength), s)) }
	// Redact gives ***.
	Redact Func = func(s string) string { return string(formula.Redact(make([]byte, 0, usualLength), s)) }
)

// Hide gives a word that names the rule's [Rule.Kind], such as SECRET_HIDDEN, or VALUE_HIDDEN if it has none or another
// mask wraps this one. Prefer it to Redact: the word needs no quoting, and [FindMasked] finds it anywhere.
var Hide Mask = hide{}

type hide struct{}

func (hide) Mask(context.Context, string) (string, error) { return kindword.Of(""), nil }

// The masks of the built-in rules. They agree with the reference masks on ordinary values, and leave their own output
// unchanged. Where those would show too much or give ***, these give the word that [Hide] would.
var (
	// SafePhone hides at least four digits.
	SafePhone Func = func(s string) string { return string(formula.SafePhone(make([]byte, 0, usualLength), s)) }
	// SafeEmail shows nothing if more than a domain follows the @.
	SafeEmail Func = func(s string) string { return string(formula.SafeEmail(make([]byte, 0, usualLength), s)) }
	// SafeAddress shows only the province, city or district that starts a Chinese address.
	SafeAddress Func = func(s string) string { return string(formula.SafeAddress(make([]byte, 0, usualLength), s)) }
	// SafeName gives 张* for a whole member or element of JSON, and NAME_HIDDEN in text.
	SafeName safeName = func(s string) string { return string(formula.SafeName(make([]byte, 0, usualLength), s)) }
	// SafeCard gives ****1234, and hides at least four digits.
	SafeCard Func = func(s string) string { return string(formula.SafeCard(make([]byte, 0, usualLength), s)) }
)

// safeName is a Func that a rule set knows by its type.
type safeName func(value string) string

func (f safeName) Mask(_ context.Context, value string) (string, error) { return f(value), nil }

// Partial shows the first and last characters of a trimmed value around ****, or *** if they
// would be all of it. A negative count is zero.
func Partial(first, last int) Func {
	return func(s string) string { return string(formula.Partial(make([]byte, 0, usualLength), s, first, last)) }
}

// Replace puts text in the place of any value.
func Replace(text string) Mask {
	return AppendFunc(func(dst []byte, _ string) []byte { return append(dst, text...) })
}
