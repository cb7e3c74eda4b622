package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

// values makes up personal data from a set's word lists.
type values struct {
	words   map[string]string // lists, parted by |
	chinese bool
	random  *rand.Rand
}

func newValues(set string, chinese bool, random *rand.Rand) (*values, error) {
	v := &values{chinese: chinese, random: random}
	lists, err := files.ReadFile("pages/" + set + "/words.json")
	if err != nil {
		return nil, err
	}
	return v, json.Unmarshal(lists, &v.words)
}

func (v *values) translate(english, chinese string) string {
	if v.chinese {
		return chinese
	}
	return english
}

// shapes has the patterns of each kind in English and in Chinese; see expand.
var shapes = map[string][2]string{
	"name":      {"{first} {last}", "{姓}{名}"},
	"phone":     {"+1 415 555 0###|(212) 555-0###|+44 7700 900###|646-555-0###", "138########|159########|186 #### ####"},
	"email":     {"{login}@{host}|{login}##@{host}", "{login}###@163.com|{login}@qq.com"},
	"birthdate": {"19##-0%-1#|1#/0%/19##|March 1#, 19##", "19##-0%-2%|19##年%月1#日"},
	"address":   {"%# {street}, {town}|%## {street}", "{区}{路}%#号|{区}{路}%##号%栋%0%室"},
	"passport":  {"^########|%########", "E########|G########"},
	"id":        {"%0%-%#-%###", "330106198#0%1####"},
	"account":   {"00#########|%#######", "622202#############"},
	"card":      {"4### #### #### ###", "6225 88## #### ###"},
	"password":  {"{word}##{word}!|^*****#*^#", "{word}@####|^*****#*^#"},
	"key":       {"ghp_*^#**^*#^^**#*^*#**^^*#*^**#^*^#**^*", "ghp_*^#**^*#^^**#*^*#**^^*#*^**#^*^#**^*"},
	"handle":    {"{login}_##", "wxid_**#***#*##"},
	"ip":        {"81.%#.1##.%#", "114.%#.1##.%#"},
}

func (v *values) of(kind string) (string, error) {
	patterns, ok := shapes[kind]
	if !ok {
		return "", fmt.Errorf("there is no kind %q", kind)
	}
	value := v.expand(pick(v.random, strings.Split(v.translate(patterns[0], patterns[1]), "|")))
	switch {
	case kind == "card":
		value += luhnDigit(value)
	case kind == "id" && v.chinese:
		value += residentDigit(value)
	}
	return value, nil
}

// expand turns # into a digit, % into one from 1 to 8, ^ and * into a capital and a small letter, and {list} into a word.
func (v *values) expand(pattern string) string {
	alphabets := map[rune]string{'#': "0123456789", '%': "12345678", '^': "ABCDEFGHJKLMNPQRSTUVWXYZ", '*': "abcdefghijklmnopqrstuvwxyz"}
	before, rest, hasList := strings.Cut(pattern, "{")
	text := strings.Map(func(r rune) rune {
		if alphabet, ok := alphabets[r]; ok {
			return pick(v.random, []rune(alphabet))
		}
		return r
	}, before)
	if !hasList {
		return text
	}
	list, rest, _ := strings.Cut(rest, "}")
	return text + pick(v.random, strings.Split(v.words[list], "|")) + v.expand(rest)
}

func luhnDigit(number string) string {
	digits, sum := strings.ReplaceAll(number, " ", ""), 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i]-'0') * (2 - i%2)
		sum += d/10 + d%10
	}
	return fmt.Sprint((10 - sum%10) % 10)
}

// residentDigit is the check character of a Chinese resident's ID number.
func residentDigit(number string) string {
	sum := 0
	for _, d := range number {
		sum = (sum + int(d-'0')) * 2 % 11
	}
	return string("10X98765432"[sum])
}
