package restore

import "strings"

// sql follows only the syntax that all databases share. After anything that they read differently, it refuses.
var sql = &Escape{
	anywhere: only(`^\d+(?:\.\d+)?$`), write: writeSQL,
	stretches: patterns(`--[^\n]*|#[^\n]*|(?s:/\*.*?(?:\*/|$))|'[^']*'|"[^"]*"|´[^´]*´|\[[^\]']*'[^\]']*\]`),
	unclear:   pattern(`\\['"]|\$\w*\$|(?i:\bn?q'\W)`),
	// One database's comment or name is another's code, so a quote in it may or may not open a string.
	unclearStretch: pattern(`(?s)^(?:--|#|/\*|´|\[).*?(?:['"]|/\*)`),
}

var (
	errUnquoted  = &Refusal{UnsafeValue, "A placeholder or token stands outside quotes, where its value would be read as code. Put it inside single quotes."}
	errBackslash = &Refusal{UnsafeValue, "The value of a placeholder or token has a backslash, which databases read in different ways. Pass it as a parameter of its own."}
)

func writeSQL(value string, at position) (string, error) {
	switch {
	case endsInBackslash(at.before):
		return "", errEscaped
	case at.unclear:
		return "", errUnclear
	case strings.ContainsAny(value, "\\\x00"):
		return "", errBackslash
	case at.alone:
		at.quotes = "'" // the tool puts them around it
	case at.quotes == "":
		return "", errUnquoted
	}
	return strings.ReplaceAll(value, at.quotes, at.quotes+at.quotes), nil
}
