package memory

import (
	"iter"
	"strings"
)

// How far a value's company may be: in bytes along its line, and in lines of pairs.
const sight, pairsInSight = 200, 12

// Beside yields the texts that may be of one record with text[start:end]: the rest of its line and, if that is a
// pair such as "dob: 1990-01-02", the values of the pairs above and below it.
func Beside(text string, start, end int) iter.Seq[string] {
	return func(yield func(string) bool) {
		before, after := lineAround(text, start, end)
		if !yield(before) || !yield(after) {
			return
		}
		if rest, isPair := valueOf(before); !isPair || strings.Trim(rest+after, " \t\r\"',") != "" {
			return
		}
		above := text[max(0, start-len(before)-pairsInSight*sight) : start-len(before)]
		below := text[end+len(after) : min(len(text), end+len(after)+pairsInSight*sight)]
		if pairs(strings.TrimSuffix(above, "\n"), cutLastLine, yield) {
			pairs(strings.TrimPrefix(below, "\n"), cutFirstLine, yield)
		}
	}
}

// pairs yields values until a line is no pair. It reports whether yield wants more.
func pairs(text string, cutLine func(string) (line, rest string), yield func(string) bool) bool {
	for range pairsInSight {
		var line string
		line, text = cutLine(text)
		value, isPair := valueOf(line)
		if !isPair {
			break
		}
		if !yield(value[:min(len(value), sight)]) {
			return false
		}
	}
	return true
}

func cutFirstLine(text string) (line, rest string) {
	line, rest, _ = strings.Cut(text, "\n")
	return line, rest
}

func cutLastLine(text string) (line, rest string) {
	at := strings.LastIndexByte(text, '\n')
	return text[at+1:], text[:max(0, at)]
}

// valueOf returns what follows a line's label, as YAML, psql's \x and MySQL's \G write one.
func valueOf(line string) (value string, isPair bool) {
	const longestLabel = 64
	at := strings.IndexAny(line[:min(len(line), longestLabel)], ":=|")
	if at <= 0 || strings.Contains(line[:at], ",") {
		return "", false
	}
	return line[at+1:], true
}

func lineAround(text string, start, end int) (before, after string) {
	before, _ = cutLastLine(text[max(0, start-sight):start])
	after, _ = cutFirstLine(text[end:min(len(text), end+sight)])
	return before, after
}

// isCell reports whether what lies between two parts of a line is a value of its own, and no word of a sentence or a path.
func isCell(before, after string) bool {
	const edges = ",;|\t\r\"'=:<>()[]"
	left, right := strings.TrimSuffix(before, " "), strings.TrimPrefix(after, " ")
	opens := strings.Trim(left, "+-") == "" || strings.ContainsAny(left[len(left)-1:], edges+" ")
	closes := right == "" || strings.ContainsAny(right[:1], edges+" @")
	return opens && closes
}
