package restore

import "strings"

// shell quotes a value that is a whole word. Part of a word may be code for another program, as in psql -c "… 'TOKEN'",
// so there the value must mean nothing in any language.
var shell = &Escape{
	anywhere: only(`^[\pL\d+][\pL\d_@.+-]*$`), write: writeShell,
	stretches:      patterns(`(?s)\\.|(?:^|[\s;&|()<>])#[^\n]*|'[^']*'|"(?:[^"\\]|\\.)*"`),
	unclear:        pattern(`\$[('{\[]|´|<<|\(\(`),
	unclearStretch: pattern(`^[^'"\\]?#.*['"\\]`), // an interactive shell may have no comments
}

var (
	errPartOfWord = &Refusal{UnsafeValue, "The value of a placeholder or token is not plain text, and stands in a longer string that another program may run. " +
		"Give it an argument of its own, as in --name 'TOKEN'."}
	errOption = &Refusal{UnsafeValue, "The value of a placeholder or token starts with a dash, so it would be read as an option. Write it as in --name=TOKEN."}
)

var (
	startsWord    = pattern(`(?:^|(?:^|[^\\])\s)((?:--[\w-]+|[A-Z_][A-Z\d_]*)=)?$`)
	endsWord      = pattern(`^(?:$|[\s;&|)<>])`)
	inert         = pattern(`^(?:[\pL\pM\pN_@.+:/]-?)*$`)
	inertWords    = pattern(`^(?:[\pL\pM\pN_@.+:/, ，、·]-?)*$`)
	inInnerQuotes = pattern(`['"]%?$`)

	inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`")
)

func writeShell(value string, at position) (string, error) {
	if err := checkShell(value, at); err != nil {
		return "", err
	}
	switch inSingleQuotes := strings.ReplaceAll(value, "'", `'\''`); at.quotes {
	case `"`:
		return inDoubleQuotes.Replace(value), nil
	case "'":
		return inSingleQuotes, nil
	default:
		return "'" + inSingleQuotes + "'", nil
	}
}

func checkShell(value string, at position) error {
	before, opens := strings.CutSuffix(at.before, at.quotes)
	after, closes := strings.CutPrefix(at.after, at.quotes)
	start := startsWord.compiled().FindStringSubmatch(before)
	isWord := opens && closes && start != nil
	switch {
	case endsInBackslash(at.before):
		return errEscaped
	case at.unclear:
		return errUnclear
	case isWord && endsWord.MatchString(after):
		if strings.HasPrefix(value, "-") && start[1] == "" {
			return errOption
		}
		return nil
	case inert.MatchString(value), isJSONValue(at):
		return nil
	case inertWords.MatchString(value) && (inInnerQuotes.MatchString(at.before) || !strings.ContainsAny(at.stretch, "=<>;|&(")):
		return nil // a name in a message, or in the quotes of a query
	}
	return errPartOfWord
}

// isJSONValue reports whether the token is a whole string in an argument that is JSON, which has escaped its value already.
func isJSONValue(at position) bool {
	isJSON := strings.HasPrefix(at.stretch, "'{") || strings.HasPrefix(at.stretch, "'[")
	isWholeString := strings.HasSuffix(at.before, `"`) && strings.HasPrefix(at.after, `"`)
	return at.inJSON && isJSON && isWholeString
}
