package playground

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

var (
	//go:embed example/rules.yaml
	exampleRules []byte
	//go:embed example/order.json
	exampleOrder []byte
)

// Start is what the page opens with. The rules may have mistakes.
type Start struct {
	Rules  rulesfile.Text
	Sample []byte
}

// Example returns a small rules file and an order.
func Example() Start {
	return Start{rulesfile.Text{Name: "rules.yaml", Data: exampleRules}, exampleOrder}
}

// Each value in a sample costs some hundred bytes to explain, on every keystroke.
const maxDraftBytes = 4 << 20

var errTooLarge = fmt.Errorf(`the rules and the sample are over %d MiB together; shorten the sample, or use "userhook mask --explain"`, maxDraftBytes>>20)

func (d draft) isTooLarge() bool { return len(d.Rules)+len(d.Sample) > maxDraftBytes }

// opening is a Start as the page takes it.
type opening struct {
	Name string `json:"name"` // of the rules file
	draft
}

// open takes these rules, and the word lists that they name, as the ones to start from.
func (p *playground) open(text rulesfile.Text) (opening, error) {
	rules, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text.Data)
	if err != nil || !utf8.Valid(rules) {
		return opening{}, errors.New("the rules file is not UTF-8 text; save it as UTF-8")
	}
	o := opening{filepath.Base(text.Name), draft{Rules: string(rules), Sample: p.sample}}
	if o.isTooLarge() {
		return opening{}, errTooLarge
	}
	_, _ = text.Parse(p.env) // fills in the lists; the page shows any mistake
	p.rules.Store(&text)
	return o, nil
}

// reopen reads the rules file again, since the author may have saved a download over it.
func (p *playground) reopen() (opening, error) {
	text := *p.rules.Load()
	if p.rereads {
		var err error
		if text, err = rulesfile.Read(text.Name); err != nil {
			return opening{}, err
		}
	}
	text.Lists, text.Analyzers = maps.Clone(text.Lists), maps.Clone(text.Analyzers) // parsing writes to them
	return p.open(text)
}

// isInFile is false for the example, and for a pipe, which can be read only once.
func isInFile(text rulesfile.Text) bool {
	info, err := os.Stat(text.Name)
	return text.Lists != nil && err == nil && info.Mode().IsRegular()
}
