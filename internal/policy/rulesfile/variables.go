package rulesfile

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

var (
	variable = regexp.MustCompile(`\$\{[A-Za-z_]\w*\}`)
	// Taken as it stands, such a value would fail only at the backend, or be a password that anyone can guess.
	misspeltVariable = regexp.MustCompile(`\$[{(]|(?:^|\s)\$[A-Z_]+`)
	headerReference  = regexp.MustCompile(`\$\{header:([^}]*)\}`)
	anyReference     = regexp.MustCompile(`\$\{(?:[A-Z_][A-Z\d_]*|(?i:headers?|env)[:.][^}]*)(?::-[^}]*)?\}`)
)

// expand returns a header's value with its variables filled in.
func (d *decoder) expand(n *node) string {
	if misspeltVariable.MatchString(variable.ReplaceAllString(n.text, "")) {
		d.fail(n, "the header's value has a variable in another spelling; write ${NAME}, with no default")
	}
	n.expanded = true
	value := variable.ReplaceAllStringFunc(d.text(n), func(reference string) string {
		name := reference[2 : len(reference)-1]
		// Secrets mounted from files often end in a newline.
		value := strings.TrimSpace(d.env.Getenv(name))
		if value == "" {
			d.fail(n, "the environment variable %s is not set; set it where userhook runs", name)
		}
		if !slices.Contains(d.file.Variables, name) {
			d.file.Variables = append(d.file.Variables, name)
		}
		return value
	})
	if !httpguts.ValidHeaderFieldValue(value) {
		d.fail(n, "the header's value has a line break or control character; remove it")
	}
	return value
}

// Values are what a caller's header may be: a match for a glob, or exactly a secret from the environment.
type Values struct {
	globs   Globs
	secrets [][sha256.Size]byte // digests, so that comparing them does not tell a secret's length
}

// Match reports whether a header's value is one of them.
func (v Values) Match(value string) bool {
	same := 0
	for _, secret := range v.secrets {
		digest := sha256.Sum256([]byte(value))
		same |= subtle.ConstantTimeCompare(secret[:], digest[:])
	}
	return same == 1 || v.globs.Match(value)
}

func (d *decoder) values(n *node) (v Values) {
	for i, pattern := range d.scope(n) {
		item := items(n)[i]
		switch {
		case !variable.MatchString(item.text):
			if misspeltVariable.MatchString(item.text) && !anyReference.MatchString(item.text) {
				d.fail(item, "this is plain text, which any caller can send; write ${NAME} for a variable")
			}
			v.globs = append(v.globs, pattern)
		case strings.ContainsAny(item.text, "*?"):
			d.fail(item, "a value with a variable is compared exactly; remove the wildcard")
		default:
			v.secrets = append(v.secrets, sha256.Sum256([]byte(d.expand(item))))
		}
	}
	return v
}

func (d *decoder) argument(name string, value *node) Argument {
	if variable.MatchString(value.text) && value.text == strings.ToUpper(value.text) {
		d.fail(value, "variables are expanded only in headers.set and caller; write the value itself, or ${header:NAME}")
	}
	value.walk(func(n *node) {
		for _, reference := range headerReference.FindAllStringSubmatch(n.text, -1) {
			d.headerName(n, reference[1])
			n.expanded = !anyReference.MatchString(headerReference.ReplaceAllString(n.text, ""))
		}
	})
	return Argument{name, appendJSON(nil, value)}
}

// For returns the argument's value for a request with these headers. If one that it needs is missing, or
// has several values, of which a client may have added one, it returns that header's name instead.
func (a Argument) For(header http.Header) (value json.RawMessage, unclear string) {
	value = headerReference.ReplaceAllFunc(a.Value, func(reference []byte) []byte {
		name := http.CanonicalHeaderKey(string(reference[len("${header:") : len(reference)-1]))
		text := strings.TrimSpace(strings.Join(header[name], ","))
		if text == "" || strings.Contains(text, ",") || text != strings.ToValidUTF8(text, "") {
			unclear = name
		}
		return jsonscan.AppendEscaped(nil, text)
	})
	return value, unclear
}

// checkLiteralVariables fails where such a text would match nothing, and only warns where it is sent or shown as it is.
func (d *decoder) checkLiteralVariables(n *node, isOutput bool) {
	if reference := anyReference.FindString(n.text); reference != "" && !n.expanded {
		complain := d.fail
		if isOutput {
			complain = d.warn
		}
		complain(n, "%s is plain text here; ${NAME} works in caller and headers.set, and ${header:NAME} in arguments", reference)
	}
	for i, value := range n.values {
		if n.kind == mapping {
			d.checkLiteralVariables(n.keys[i], isOutput)
		}
		holdsOutput := n.kind == mapping && slices.Contains([]string{"arguments", "message", "replace", "name"}, n.keys[i].text)
		d.checkLiteralVariables(value, isOutput || holdsOutput)
	}
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range slices.Concat(n.keys, n.values) {
		child.walk(visit)
	}
}
