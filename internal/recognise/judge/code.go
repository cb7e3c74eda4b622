package judge

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// These are the tests of the vetoes for what stands in place of a value: a placeholder, an expression or a pattern.

func isPlaceholder(c *candidate) bool {
	if c.letters+c.digits == 0 {
		return c.Kind != secret || strings.Trim(c.value, c.value[:1]+` .{}[]"'`) == "" || len(c.value) < 6
	}
	if c.word.Has(lexicon.Placeholder) {
		return c.Kind != name || len(c.value) != 2 || c.upper != 1 // Na and No are names
	}
	value := c.value[schemeLength(c.value):]
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '(' && last == ')':
		return lexicon.LookUp(value[1 : len(value)-1]).Has(lexicon.Placeholder)
	case first == '<' && last == '>', first == '[' && last == ']' && c.Kind == secret, first == '%' && (last == '%' || len(value) <= 3 || value[1] == '('):
		return c.digits <= 2
	case first == '$':
		return isVariable(c, value)
	}
	return c.has("{<") && isTemplate(c, value) || c.Kind == secret && standsForSecret(c, value)
}

func isTemplate(c *candidate, value string) bool {
	for _, opening := range [...]string{"{{", "#{", "${", "<%", "{%"} {
		if strings.Contains(value, opening) {
			return true
		}
	}
	return strings.HasSuffix(value, "}") && strings.Contains(value, "{") && c.digits <= 1 && !c.has(`";`)
}

// standsForSecret is true of a sample, a bare scheme, a query's parameter and a reference to where the secret is kept.
func standsForSecret(c *candidate, value string) bool {
	return isSampleSecret(value) || value == "Bearer" || value == "Basic" || strings.HasPrefix(value, `\(`) ||
		value[0] == '?' && c.digits == 0 || strings.HasPrefix(value, "arn:") || value[0] == '!' && c.spaces > 0
}

// isVariable reports whether value, which starts with $, is one such as $TOKEN or ${TOKEN}.
func isVariable(c *candidate, value string) bool {
	if strings.HasPrefix(value, "${") && !strings.HasPrefix(value, "${{") {
		// If the variable's name says what its default is, the reader gives that as a value of its own.
		variable, fallback, _ := strings.Cut(strings.TrimSuffix(value, "}"), ":")
		return lexicon.Parse(variable).Kind() == c.Kind || strings.Contains(variable, "(") || !hasDigit(fallback) || strings.Contains(fallback, "$") || c.Kind != secret
	}
	return strings.Count(value, "$") == 1 && (c.upper == c.letters || c.digits == 0) || len(value) > 1 && chars.OneOf(rune(value[1]), "({")
}

// isSampleSecret is true of what a manual shows in place of a secret.
func isSampleSecret(value string) bool {
	if len(value) > longestName {
		return false
	}
	for _, prefix := range [...]string{"your", "insert_", "replace_", "replace-"} {
		if len(value) > len(prefix) && strings.EqualFold(value[:len(prefix)], prefix) && !hasDigit(value) {
			return true
		}
	}
	end := value[strings.LastIndexAny(value, "-_")+1:]
	return len(end) >= 3 && strings.Trim(end, "xX.*") == "" || len(end) < len(value) && strings.EqualFold(end, "here")
}

// schemeLength returns the length of the word such as "Bearer " that starts a credential, or 0.
func schemeLength(s string) int {
	for _, scheme := range [...]string{"Bearer ", "Basic ", "Token "} {
		if len(s) > len(scheme) && s[len(scheme)-1] == ' ' && strings.EqualFold(s[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

var identifierBytes = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + "_.$&*@!:>-?")

func isExpression(c *candidate) bool {
	if !c.bare || c.wide > 0 && c.value[0] >= 0x80 || chars.IsDigit(c.value[0]) {
		return false
	}
	if c.inCode && startsExpression(c.value) {
		return true
	}
	n := identifierBytes.Skip(c.value, 0)
	path, rest := c.value[:n], c.value[n:]
	if rest == "" {
		rest = c.after
	}
	words := !strings.ContainsAny(path, chars.Digits+"-@!") || c.inCode
	if c.Kind == secret && isJavaObject(path) {
		return true
	}
	switch next := byteAt(rest, 0); {
	case chars.OneOf(rune(next), "([{"):
		return n > 0 && (words && n > 2 || chars.IsQuote(byteAt(rest, 1)) || byteAt(rest, 1) == ')')
	case next == '<' && strings.HasSuffix(rest, ">"), startsWithOperator(rest): // a generic type, or a sum
		return words
	}
	return words && isReferenceInCode(c, path, rest)
}

func startsExpression(s string) bool {
	return s[0] == '(' || strings.HasPrefix(s, "new ") || strings.HasPrefix(s, "void ")
}

// isJavaObject is true of com.example.Key@1b6d3586.
func isJavaObject(s string) bool {
	class, _, found := strings.Cut(s, "@")
	return found && strings.Count(class, ".") > 1 && !hasDigit(class)
}

func startsWithOperator(s string) bool {
	return strings.HasPrefix(s, " ? ") || strings.HasPrefix(s, " || ") || strings.HasPrefix(s, " + ") || strings.HasPrefix(s, " = ")
}

// isReferenceInCode reports whether path, which rest follows, is a variable or a member such as req.body.password.
func isReferenceInCode(c *candidate, path, rest string) bool {
	dots, variable := strings.Count(strings.TrimSuffix(path, "."), "."), c.Kind == secret || !chars.IsUpper(c.value[0])
	if next := byteAt(rest, 0); chars.OneOf(rune(next), ",;)}") {
		// A line of a program ends after its comma, and a list in prose goes on.
		ends := strings.TrimLeft(rest, ",;) ") == "" || strings.HasPrefix(rest[1:], " //")
		return c.inCode || variable && (dots > 0 || ends && (next != ')' || strings.Contains(path, "_") || c.word.Has(lexicon.KeyWord)))
	}
	return variable && path == c.value && (dots > 1 || dots > 0 && (c.inCode || lexicon.Parse(path).Kind() == c.Kind)) ||
		c.inCode && c.digits <= 3 || variable && c.Kind == name && c.word.Has(lexicon.KeyWord)
}

// isPattern is true of a regular expression that a program checks such values with.
func isPattern(c *candidate) bool {
	return c.has(`\[`) && slices.ContainsFunc([]string{`\d{`, `\d+`, `\w+`, `[0-9]`, `[a-z`, `[A-Z`}, func(class string) bool { return strings.Contains(c.value, class) })
}
