package street

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Package detect finds the Chinese addresses that name a district, or a road and a house number.
// This file adds those that people shorten: an estate and a flat, or a road and a bare number.
var (
	estates = strings.Fields("小区 花园 家园 公寓 大厦 广场 新村 公馆 山庄 别墅 名苑 嘉园 雅苑 华庭 豪庭 新城 苑 村")
	// quarters end the name of an estate too, but only a building's number shows that they do.
	quarters  = strings.Fields("园 里 院 区 城 府 庭 湾 郡 居 庄 期")
	roads     = strings.Fields("路 街 大道 巷 胡同")
	notPlaces = strings.Fields(`线路 铁路 电路 网路 链路 思路 回路 支路 出路 走路 套路 短路 条路 条街 逛街 一路 多路 通路 旁路 环路 开路 光路 两路 每路
		农村 个村 全村 个小区 该小区 服务小区 目标小区 相邻小区`)
	buildings = strings.Fields("号楼 栋 幢 座 单元")
	rooms     = strings.Fields("室 房 户 号 楼 层 组")
	// sentenceWords end the search for the start of a name.
	sentenceWords = "在于址住到至往是为的了从给寄送去来请与及或有把将已由和距离我你他她们这那放搬回找个"
)

const (
	numerals  = "零〇一二三四五六七八九十百"
	maxNumber = 12 // bytes
)

func hasAnySuffix(s string, suffixes []string) bool { return chars.SuffixAmong(s, suffixes...) != "" }

// numbering is the numbered parts of a Chinese address: 3栋2单元501.
type numbering struct {
	end, parts int
	building   bool // one of them is a building or a staircase
	bare       bool // the first has no unit
	dashes     int
}

// chinese returns the address whose first digit is at i.
func (r reader) chinese(i int) (model.Span, bool) {
	if i < 3 || r[i-1]|r[i-2]|r[i-3] < utf8.RuneSelf {
		return model.Span{}, false
	}
	if chars.IsUpper(r[i-1]) { // D3栋
		i--
	}
	name := strings.TrimSuffix(string(r[:i]), " ")
	if n := len(name); n > 4 && chars.IsUpper(name[n-4]) && chars.PrefixAmong(name[n-3:], buildings...) != "" { // A座
		name, i = name[:n-4], n-4
	}
	if last, _ := chars.Last(name); !chars.IsHan(last) {
		return model.Span{}, false
	}
	n := r.numbering(i)
	least := r.leastName(name, i, n)
	if least == 0 || hasAnySuffix(name, notPlaces) {
		return model.Span{}, false
	}
	start, size := nameStart(name)
	return model.Span{Start: start, End: n.end}, size >= least
}

// leastName returns how many characters the name that ends text needs to make an address with the
// numbering at i, or 0 if no name would.
func (r reader) leastName(text string, i int, n numbering) int {
	switch following, _ := utf8.DecodeRuneInString(string(r[n.end:])); {
	case n.parts == 0, n.bare && (chars.IsLetterOrDigit(following) || chars.OneOf(following, ".%:")):
	case n.building && n.parts >= 2:
		return 2
	case n.building && hasAnySuffix(text, quarters):
		if !strings.HasSuffix(string(r[:n.end]), "座") { // which also counts bridges and hills
			return 4
		}
	case (!n.bare || n.dashes > 0) && hasAnySuffix(text, estates) && !chars.OneOf(following, "线口"),
		(n.bare && n.end-i >= 2 || n.building) && len(text) == i && hasAnySuffix(text, roads):
		return 3
	}
	return 0
}

// spelled returns the address whose building ends at end, and has its number in characters: 八号楼.
func (r reader) spelled(end int) (model.Span, bool) {
	text, building := string(r[:end]), 0
	switch {
	case strings.HasSuffix(text, "号楼"):
		building = len("号楼")
	case strings.HasSuffix(text, "栋"), strings.HasSuffix(text, "幢"):
		building = len("栋")
	default:
		return model.Span{}, false
	}
	before := text[max(0, end-building-maxNumber) : end-building]
	if size := len(before) - len(strings.TrimRight(before, numerals)); size > 0 {
		return r.chinese(end - building - size)
	}
	return model.Span{}, false
}

func (r reader) numbering(i int) (n numbering) {
	const maxParts = 5
	for n.parts < maxParts {
		end := i
		for end < len(r) && end-i < maxNumber && (chars.IsDigit(r[end]) || chars.IsUpper(r[end]) || r[end] == '-' && end > i) {
			end++
		}
		if end == i {
			number := string(r[i:min(len(r), i+maxNumber)])
			end += len(number) - len(strings.TrimLeft(number, numerals))
		}
		number, rest := string(r[i:end]), string(r[end:])
		size := utf8.RuneCountInString(number)
		if n.dashes = strings.Count(number, "-"); size == 0 || size-n.dashes > 5+n.dashes {
			break
		}
		building := chars.PrefixAmong(rest, buildings...)
		unit := max(len(building), len(chars.PrefixAmong(rest, rooms...)))
		if unit == 0 { // the last number needs no unit
			if !chars.IsUpper(r[end-1]) && r[end-1] != '-' && (n.parts == 0 || size >= 3 && !strings.HasPrefix(rest, "年") && !strings.HasPrefix(rest, "元")) {
				n.end, n.bare, n.parts = end, n.parts == 0, n.parts+1
			}
			break
		}
		i = end + unit
		n.end, n.parts, n.building = i, n.parts+1, n.building || building != ""
	}
	return n
}

// nameStart returns where the name of a place at the end of text starts, and its length in characters.
func nameStart(text string) (start, size int) {
	const maxCharacters = 12
	for start = len(text); size < maxCharacters; size++ {
		c, width := utf8.DecodeLastRuneInString(text[:start])
		if !chars.IsHan(c) || strings.ContainsRune(sentenceWords, c) && (size >= 4 || strings.ContainsRune("在的了是到", c)) {
			break
		}
		start -= width
	}
	return start, size
}
