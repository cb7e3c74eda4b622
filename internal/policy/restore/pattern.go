package restore

import (
	"regexp"
	"strings"
	"sync"
)

// An expression is compiled when it is first needed. Most runs need few, and all of them would delay each start by a millisecond.
type expression struct {
	source   string
	compiled func() *regexp.Regexp
}

func (e *expression) MatchString(text string) bool { return e.compiled().MatchString(text) }

// pattern takes a source in which ´ stands for the backtick, which a raw string cannot hold.
func pattern(source string) *expression {
	source = strings.ReplaceAll(source, "´", "`")
	return &expression{source, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
}

func patterns(sources ...string) (all []*expression) {
	for _, source := range sources {
		all = append(all, pattern(source))
	}
	return all
}
