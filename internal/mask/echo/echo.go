// Package echo lists the ways in which a tool may repeat a value that it was given.
package echo

import (
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// escapers write a value as programs quote it in their messages, and as a restore rule's escapes do.
var escapers = []func(string) string{
	func(s string) string { return unquoted(strconv.Quote(s)) },
	func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	url.QueryEscape,
	url.PathEscape,
	func(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") },
	replacing(" ", "%20", "'", "%27", `"`, "%22"),          // a browser's address bar
	replacing(`\`, `\\`, "'", `\'`, "\n", `\n`),            // JavaScript and Python
	replacing(`\`, `\\`, "'", `\'`, `"`, `\"`, "\n", `\n`), // MySQL and PHP
	replacing(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`"), // shells
	replacing("'", `'\''`),
	replacing("'", `'"'"'`),
	replacing("'", "''"), // SQL, YAML and CSV
	replacing(`"`, `""`),
	html.EscapeString,
	markup("'"), markup("&apos;"), markup("&#x27;"), markup("&#39;"), markup("&#039;"),
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func markup(apostrophe string) func(string) string {
	return replacing("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", apostrophe)
}

// Spellings returns a value and its distinct escaped forms.
func Spellings(value string, number bool) []string {
	all := []string{value}
	for _, escape := range escapers {
		all = appendNew(all, escape(value))
	}
	if float, err := strconv.ParseFloat(value, 64); number && err == nil {
		all = appendNew(all, fmt.Sprint(float)) // Go's schema validation quotes 13812345678 as 1.3812345678e+10
	}
	return all
}

// Variants returns other values that give this one away: its other letter cases, and each of its lines, since a diff or a
// log puts something before them. Each needs a stand-in of its own, or a file that holds one would not get its bytes back.
func Variants(value string) (variants []string) {
	const shortestLine, shortestRecased = 6, 4 // anything shorter would be found all over a reply
	if strings.Contains(value, "\n") {
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortestLine {
				variants = append(variants, line)
			}
		}
		return variants
	}
	if utf8.RuneCountInString(value) < shortestRecased {
		return nil
	}
	all := []string{value}
	for _, recase := range []func(string) string{strings.ToUpper, strings.ToLower, titled} {
		all = appendNew(all, recase(value))
	}
	return all[1:]
}

func titled(s string) string {
	return strings.Title(strings.ToLower(s)) //nolint:staticcheck // like Python and SQL, it starts a word after an apostrophe
}

func appendNew(all []string, s string) []string {
	if slices.Contains(all, s) {
		return all
	}
	return append(all, s)
}
