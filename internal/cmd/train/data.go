package main

import (
	"io/fs"
	"strings"

	"github.com/mcphook/mcphook/internal/testkit/spanscore"
)

type text = spanscore.Text

type corpus struct {
	name  string
	texts []text
	// places and organisations are the same texts with those spans instead.
	places, organisations []text
}

// data is every public file that training reads.
type data struct {
	lines    map[string][]string // by path, without .txt
	labelled []corpus
	words    vocabulary
}

var (
	labelledFiles = []string{"en_btc", "en_crossner", "en_wikigold", "en_wnut"}
	lineFiles     = strings.Fields(`train/zh_neg_crosswoz
		lists/en_first_census1990 lists/en_first_ssa lists/en_last_census1990 lists/en_scowl lists/en_wordfreq
		lists/faker_first lists/faker_last lists/faker_place lists/intl_first lists/intl_first_libpostal
		lists/intl_first_smashew lists/intl_last lists/intl_last_libpostal
		lists/zh_divisions lists/zh_given_chars lists/zh_jieba_dict lists/zh_names_ancient lists/zh_pinyin lists/zh_surnames`)
)

func load(files fs.FS, tokenizer string) (*data, error) {
	words, err := readVocabulary(tokenizer)
	if err != nil {
		return nil, err
	}
	d := &data{lines: map[string][]string{}, words: words}
	for _, name := range lineFiles {
		content, err := fs.ReadFile(files, name+".txt")
		if err != nil {
			return nil, err
		}
		d.lines[name] = strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	for _, name := range labelledFiles {
		set := corpus{name: name}
		for spanType, texts := range map[string]*[]text{"PERSON": &set.texts, "LOC": &set.places, "ORG": &set.organisations} {
			if *texts, err = spanscore.Read(files, "train/"+name+".jsonl", spanType); err != nil {
				return nil, err
			}
		}
		d.labelled = append(d.labelled, set)
	}
	return d, nil
}

func (d *data) list(name string) []string { return d.lines["lists/"+name] }
