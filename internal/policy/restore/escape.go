package restore

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// An Escape writes a value into one language's text.
type Escape struct {
	// anywhere gives the value as it is written wherever it stands, if that does not depend on the place.
	anywhere func(value string) (written string, ok bool)
	write    func(value string, at position) (string, error)

	stretches []*expression // match what is quoted, and comments, in which quotes do not count
	// Quotes cannot be followed past a match of unclear, or past a stretch that matches unclearStretch.
	unclear, unclearStretch *expression
	readsJSON               bool // the text may be a fragment of JSON
}

// Escapes are those that a rules file can name.
var Escapes = map[string]*Escape{
	"none": {
		anywhere: func(value string) (string, bool) { return value, true },
		write:    func(value string, _ position) (string, error) { return value, nil }, readsJSON: true,
	},
	"url":  {anywhere: func(value string) (string, bool) { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), true }},
	"json": {anywhere: only(`^[^"\\\x00-\x1f]*$`), write: writeJSON, readsJSON: true, stretches: patterns(`"(?:[^"\\]|\\.)*"`)},
	"sql":  sql, "shell": shell,
}

// unnamed changes nothing, since the text may be a file that the value was read from, and refuses a value
// that would end its quotes. The language is unknown, so a value is quoted if any likely reading says so.
var unnamed = &Escape{
	anywhere: isInert, write: writeUnchanged, readsJSON: true,
	stretches: patterns(
		comment+`|`+contraction+`|'(?:[^']|'')*'\B`, shortYear+`|`+openingApostrophe+`(?:[^']|'')*'`,
		openingApostrophe+`(?:[^'\\\n]|\\.)*'`, `'\x00'`,
		`"[^"]*"`, `"(?:[^"\\\n]|\\.)*"`, `´[^´\n]*´`,
	),
}

const (
	comment = `--\s[^\n]*|(?:^|\s)#\s[^\n]*|(?s:/\*\s.*?\*/)`
	// The apostrophe of "it's" or '09 opens nothing, but that of N'text' or f'text' does.
	contraction       = `(?:\pL\pL|\bI)'(?:s|t|d|m|ll|re|ve)\b`
	shortYear         = `\B'\d\d\s`
	openingApostrophe = `(?:\B|\b[BENXbefnru])'`
)

func isInert(value string) (string, bool) {
	return value, !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || strings.ContainsRune("'\"`\\$;&|<>", r) })
}

func only(source string) func(string) (string, bool) {
	harmless := pattern(source)
	return func(value string) (string, bool) { return value, harmless.MatchString(value) }
}

var (
	errBreaksOut = &Refusal{UnsafeValue, "The value of a placeholder or token would break out of the quotes around it. Pass it as a parameter of its own, " +
		"or use the other kind of quotes. The operator can fix this by adding escape: sql, json, shell or url to the restore rule, or escape: none for a tool that only saves files."}
	errUnclear = &Refusal{UnsafeValue, "A placeholder or token stands in or after a comment or nested quoting, so its value cannot be escaped safely. Use it in a simpler statement."}
	errBare    = &Refusal{UnsafeValue, "The value of a placeholder or token holds characters such as ; or &, and stands outside quotes in what may be a command. " +
		"Put it inside single quotes, or edit around it. The operator can add an escape to the restore rule, or escape: none for a tool that only saves files."}
	errEscaped = &Refusal{UnsafeValue, "A placeholder or token follows a backslash, which would change how its value is read. Remove the backslash."}
)

// breaksOut matches, for each quote character, the values that would end it in some common language.
var breaksOut = map[rune]func(value string) bool{
	'\'': func(value string) bool {
		return riskyBackslash.MatchString(value) || strings.Contains(strings.ReplaceAll(value, "''", ""), "'")
	},
	'"': func(value string) bool {
		return endsDoubleQuotes.MatchString(escapedPair.compiled().ReplaceAllString(value, ""))
	},
	'`': func(value string) bool { return strings.Contains(value, "`") },
}

var (
	riskyBackslash   = pattern(`\\(?:'|$)`)
	backslashPair    = pattern(`\\.`)
	escapedPair      = pattern(`(?s)\\.|""`)
	endsDoubleQuotes = pattern(`(?s)["\\]|\$\(|´.*´`) // a shell runs commands inside them
)

// An edit tool takes a few lines of a file, which are not valid JSON by themselves. To be found in the file,
// they must get back what masking took away: a string's escapes, and a number's lack of quotes.
var (
	inMemberValue = pattern(`"\s*:\s*"(?:[^"\\\n]|\\.)*$`)
	beforeValue   = pattern(`[\[,\n]\s*"$|^\s+"$`)
	afterName     = pattern(`"\s*:\s*"$`)
	afterValue    = pattern(`^"[ \t]*(?:[,}\]\r\n]|/[/*]|$)`)
)

func standsForNumber(at position) bool {
	return afterName.MatchString(at.before) && strings.HasPrefix(at.after, `"`) || beforeValue.MatchString(at.before) && afterValue.MatchString(at.after)
}

// takesSpelling reports whether a value is in a string of JSON that nothing else will read first, as MySQL would its backslashes.
func takesSpelling(at position) bool {
	inString := at.inJSON || at.inFragment || inMemberValue.MatchString(at.before)
	return inString && !strings.ContainsAny(at.quotes, "'`")
}

func writeUnchanged(value string, at position) (string, error) {
	// A value with backslashes of its own may be from source code, where they must stay as they are.
	if inString := at.inFragment || inMemberValue.MatchString(at.before); inString && !json.Valid([]byte(`"`+backslashPair.compiled().ReplaceAllString(value, "")+`"`)) {
		value = string(jsonscan.AppendEscaped(nil, value))
	}
	for _, quote := range at.quotes {
		if breaksOut[quote](value) {
			return "", errBreaksOut
		}
	}
	switch line := at.before[strings.LastIndexByte(at.before, '\n')+1:]; {
	case endsInBackslash(line) && strings.IndexAny(value, "'\"`\\$") == 0:
		return "", errEscaped
	case shellOperator.MatchString(value) && mayBeBareInCommand(line):
		return "", errBare
	}
	return value, nil
}

var (
	shellOperator = pattern(`[;&|<>´\n]|\$\(`)
	// These go by the token's own line, since an apostrophe in an earlier comment makes anything look quoted.
	endsInQuotes = pattern(`^(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*(?:'[^']*|"(?:[^"\\]|\\.)*)$`)
	hasCommand   = pattern(`[\w'"]\s+(?:$|[^\s=:])`)
	startsValue  = pattern(`^\s*\p{Lu}\p{Ll}+[\s,:]|(?:[:=]\s+|[,|\t>]\s*|：)$`)
)

// mayBeBareInCommand is false where a file has its values: in quotes, in a cell, after a label or in a sentence.
func mayBeBareInCommand(line string) bool {
	return hasCommand.MatchString(line) && !startsValue.MatchString(line) && !endsInQuotes.MatchString(line)
}

func endsInBackslash(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

func writeJSON(value string, at position) (string, error) {
	if endsInBackslash(at.before) {
		return "", errEscaped
	}
	if at.quotes == "" || at.inJSON {
		return value, nil
	}
	return string(jsonscan.AppendEscaped(nil, value)), nil
}
