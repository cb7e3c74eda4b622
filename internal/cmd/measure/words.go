package main

import (
	"regexp"
	"slices"
	"strings"
)

// Chinese and Japanese have no spaces, so each of their characters is a word. So is an escape, or the n of \n would join the next word.
var wordPattern = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\[nrt]|[\p{Han}\p{Hiragana}\p{Katakana}]|[^\p{Han}\p{Hiragana}\p{Katakana}\pP\pS\pZ\pC]+`)

// Delimiters are compared too. Otherwise, in "12 Mill Road,Mill", the town could pass for the word that was masked.
const delimiters = ",;|\t\n"

var tokenPattern = regexp.MustCompile(wordPattern.String() + "|[" + delimiters + "]")

type word struct {
	span
	text    string
	changed bool
}

// compare returns the words of a text, marking those that masking removed or altered.
// It compares places, not values, so one masked copy of a name does not excuse another.
func compare(text, masked string) []word {
	var words []word
	var before []string
	for _, at := range tokenPattern.FindAllStringIndex(text, -1) {
		words = append(words, word{span: span(at), text: text[at[0]:at[1]]})
		before = append(before, text[at[0]:at[1]])
	}
	for _, i := range removed(before, tokenPattern.FindAllString(masked, -1)) {
		words[i].changed = true
	}
	return slices.DeleteFunc(words, func(w word) bool { return strings.Contains(delimiters, w.text) })
}

// removed returns the indexes in a that a shortest edit to b deletes, by Myers's algorithm.
func removed(a, b []string) []int {
	// reach[d][i] is how far into a one gets with d edits, i of them deletions.
	var reach [][]int
	isDeletion := func(d, i int) bool { return i == d || i > 0 && reach[d-1][i-1] >= reach[d-1][i] }
	for d := 0; ; d++ {
		row := make([]int, d+1)
		for i := range row {
			x := 0
			if d > 0 && isDeletion(d, i) {
				x = reach[d-1][i-1] + 1
			} else if d > 0 {
				x = reach[d-1][i]
			}
			y := x + d - 2*i
			for x < len(a) && y < len(b) {
				if a[x] != b[y] {
					break
				}
				x, y = x+1, y+1
			}
			if row[i] = x; x != len(a) || y != len(b) {
				continue
			}
			var indexes []int
			for ; d > 0; d-- {
				if isDeletion(d, i) {
					i--
					indexes = append(indexes, reach[d-1][i])
				}
			}
			slices.Reverse(indexes)
			return indexes
		}
		reach = append(reach, row)
	}
}
