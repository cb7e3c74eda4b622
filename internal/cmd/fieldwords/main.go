// Command fieldwords writes the everyday words that package fieldname lets into a log.
//
//	go run ./internal/cmd/fieldwords DIR/lists > internal/recognise/fieldname/everyday.bin
//
// DIR is the folder that the name model is trained from. NOTICE credits its lists.
package main

import (
	"encoding/binary"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/fieldname"
)

const (
	englishWords    = 60_000 // the most frequent
	englishSurnames = 20_000
	chineseSurnames = 100
	leastChineseUse = 50 // jieba's count
	all             = 1 << 30
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: fieldwords DIR/lists > everyday.bin")
	}
	var hashes []uint32
	for _, word := range slices.Concat(english(os.Args[1]), chinese(os.Args[1])) {
		hashes = append(hashes, fieldname.Hash(word))
	}
	slices.Sort(hashes)
	if err := binary.Write(os.Stdout, binary.BigEndian, slices.Compact(hashes)); err != nil {
		log.Fatal(err)
	}
}

func english(folder string) (words []string) {
	// The dictionary has proper nouns only with a capital.
	inDictionary, isName := map[string]bool{}, map[string]bool{}
	for _, row := range rows(folder, "en_scowl", all) {
		inDictionary[row[0]] = true
	}
	for list, count := range map[string]int{
		"en_first_census1990": all, "en_first_ssa": all, "intl_first": all, "intl_last": all, "en_last_census1990": englishSurnames,
	} {
		for _, row := range rows(folder, list, count) {
			isName[strings.ToLower(row[0])] = true
		}
	}
	for _, row := range rows(folder, "en_wordfreq", englishWords) {
		if word := row[0]; len(word) > 2 && inDictionary[word] {
			words = append(words, word)
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return isName[word] })
}

func chinese(folder string) (words []string) {
	isSurname := map[string]bool{}
	for _, row := range rows(folder, "zh_surnames", chineseSurnames) {
		isSurname[row[0]] = true
	}
	// Nouns, verbs, adjectives and words of time and position, but no proper nouns.
	tags := []string{"n", "v", "vn", "a", "an", "b", "t", "f"}
	for _, row := range rows(folder, "zh_jieba_dict", all) {
		word, tag := row[0], row[2]
		count, _ := strconv.Atoi(row[1])
		first, size := utf8.DecodeRuneInString(word)
		if size == len(word) || isSurname[string(first)] {
			continue
		}
		if count >= leastChineseUse && slices.Contains(tags, tag) {
			words = append(words, word)
		}
	}
	return words
}

// rows returns the fields of a list's first lines.
func rows(folder, list string, count int) (rows [][]string) {
	data, err := os.ReadFile(filepath.Join(folder, list+".txt"))
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Fields(line); len(fields) > 0 && len(rows) < count {
			rows = append(rows, fields)
		}
	}
	return rows
}
