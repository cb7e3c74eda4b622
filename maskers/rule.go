package maskers

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/text/glob"
	"github.com/mcphook/mcphook/internal/text/kindword"
)

// A Rule selects values by one of Path, Key and Field, or spans of text by Find, which Path or Key may narrow.
//
// A Path or Key on an object or array covers every string and number inside it. A masked number
// becomes a string; null, booleans and empty strings stay. A string that holds JSON is treated as if
// the JSON were inline, and stays a string.
type Rule struct {
	// Path is an RFC 9535 JSONPath query. One without $ starts at the root.
	Path string
	// Key is a glob (* and ?, in any letter case) on a member name at any depth, or on the label
	// that a value sits under or after in a table or text.
	Key string
	// Field selects the values whose member name or label says, in English or Chinese, that they are of this kind.
	Field Field
	// Find selects spans of strings and member names.
	Find Finder
	// With is what becomes of the selection.
	With Mask

	known   []string // see Keys.Echoes
	builtin bool     // see RuleSet.Wary
}

// Kind names the data that the rule selects, such as "phone" or "secret": its Field, or the kind of
// its [Finder]. It is empty for other rules.
func (r Rule) Kind() string {
	if find, ok := r.Find.(interface{ Kind() string }); ok {
		return find.Kind()
	}
	return string(r.Field)
}

func (r Rule) check() error {
	selectors := 0
	for _, selector := range []string{r.Path, r.Key, string(r.Field)} {
		if selector != "" {
			selectors++
		}
	}
	switch {
	case selectors > 1:
		return errors.New("it has more than one of path, key and field; use a rule for each")
	case selectors == 0 && r.Find == nil && r.known == nil:
		return errors.New("it selects nothing; give it a path, key, field or find")
	case r.Find != nil && isNil(r.Find):
		return errors.New("its finder is a nil function")
	case r.Field != "" && r.Find != nil:
		return errors.New("a field cannot narrow a find; use a path or key")
	case r.Field != "" && !r.Field.exists():
		return fmt.Errorf("there is no field %q", r.Field)
	case r.Find == FindRepeated && r.With != nil:
		return errors.New("a repeated value gets the mask of its original; remove with")
	}
	return nil
}

func (r Rule) compile() (compiled engine.Rule, err error) {
	if err := r.check(); err != nil {
		return compiled, err
	}
	compiled = engine.Rule{Field: finding.Kind(fieldKinds[r.Field]), Known: r.known, Kind: r.Kind()}
	if r.Key != "" {
		compiled.Key = glob.Compile(r.Key)
	}
	if r.Path != "" {
		if compiled.Path, err = engine.ParsePath(r.Path); err != nil {
			return compiled, err
		}
	}
	if r.Find == FindRepeated {
		compiled.Repeated = true
		return compiled, nil
	}
	if isDetector := compileDetector(r.Find, &compiled); !isDetector && r.Find != nil {
		compileFinder(r.Find, &compiled)
	}
	compiled.Mask, err = compileMask(r.With, r.Kind())
	compiled.Mask.Hidden = cmp.Or(compiled.Mask.Hidden, kindword.Of(r.Kind()))
	return compiled, err
}
