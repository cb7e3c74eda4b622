package doc

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// A chat or a transcript names who speaks at the start of each turn, mostly beside the time:
//
//	12/9/20, 23:55 - Ann: hello      Ann Lee  10:02 AM      [10:02] <ann> hello      Ann: Hello there.
//
// Apps and locales write the time in too many ways to list, so a stamp is whatever is around a clock.

// A turn is the start of a line that may name a speaker.
type turn struct {
	start, end int    // of the speaker; equal if there is none
	said       string // what follows the speaker
	stamped    bool
	isData     bool // the line is a log's or a CSV file's
}

var (
	// stampWords may stand beside a clock, and dateWords beside the number of a day.
	stampWords = dict.Set(`AM PM am pm a p m T Z UTC GMT EST EDT CST CDT MST MDT PST PDT CET CEST BST IST JST KST Uhr um kl at on à às las
		Today Yesterday today yesterday heute gestern Heute Gestern Hier Hoy Ayer Hoje Ontem Monday Tuesday Wednesday Thursday Friday Saturday Sunday
		年 月 日 上午 下午 中午 晚上 凌晨 今天 昨天 午前 午後 今日 昨日 년 월 일 오전 오후`)
	dateWords = dict.Set(`Jan Feb Mar Apr May Jun Jul Aug Sep Sept Oct Nov Dec January February March April June July August September October
		November December Mon Tue Wed Thu Fri Sat Sun st nd rd th`)
	weekdays  = dict.Set("Mon Tue Wed Thu Fri Sat Sun")
	logLevels = dict.Set(`TRACE DEBUG INFO NOTICE WARN WARNING ERROR FATAL CRITICAL SEVERE LOG DBG INF WRN ERR
		Trace Debug Info Information Warn Warning Error Fatal trace debug info notice warn warning error fatal`)

	nameEnds  = chars.NewSet(":\t([<>#\xEF")
	notInName = chars.NewSet("=/\\{}|;`$")
)

const longestSpeaker = 64 // bytes

// chatKind says which lines of a text may start with a speaker.
type chatKind uint8

const (
	noChat      chatKind = iota
	stampedChat          // those with a time and a message
	headedChat           // those with a time, as the message may be below
	dialogue             // any, as in a play or subtitles
)

// chatKindOf tells a chat by the first lines of text: two turns with a time, or else talk in which speakers recur.
func (r *Reader) chatKindOf(text string) chatKind {
	const longestPreface = 48
	var buffer [12]string
	speakers, afterCue := buffer[:0], false
	var n tally
	r.sample(text, func(line string, _ int) bool {
		line = strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* ")
		t := turnOf(line)
		n.lines++
		switch name := line[t.start:t.end]; {
		case t.isData:
			n.data++
		case t.stamped && strings.Contains(line, " - +"): // WhatsApp gives a stranger's number
			n.stamped++
		case name == "", chars.IsLower(name[0]) && (t.start == 0 || line[t.start-1] != '<'): // kernel: or a key
		case t.stamped && t.said == "":
			n.headed++
		case t.stamped:
			n.stamped++
		case afterCue:
			n.cued++
		default:
			n.turns++
			if isTalk(t.said) {
				n.talk++
			}
			if len(speakers) < cap(speakers) && !slices.Contains(speakers, name) {
				speakers = append(speakers, name)
			}
		}
		afterCue = t.stamped && strings.Contains(line, " --> ") // of subtitles
		return n.data < 3 && n.stamped+n.cued+n.headed/4 < 8 && n.lines < longestPreface+4*n.turns
	})
	return n.kind(len(speakers) > 1 && len(speakers) < min(n.turns, cap(speakers)))
}

// A tally counts the lines of a text, by what they start with. Its turns have no time.
type tally struct{ lines, data, stamped, headed, cued, turns, talk int }

func (n tally) kind(speakersRecur bool) chatKind {
	switch least := max(1, 2*n.data); {
	case n.stamped > least:
		return stampedChat
	case n.stamped+n.headed > least:
		return headedChat
	case n.cued > 0, speakersRecur && 2*n.talk > n.turns:
		return dialogue
	}
	return noChat
}

// isTalk tells what someone says from the value of a field.
func isTalk(said string) bool {
	last, _ := utf8.DecodeLastRuneInString(said)
	return chars.OneOf(last, ".?!。？！") || strings.Count(said, " ") > 3 || chars.IsWide(last) && len(said) > 5*len("字")
}

// speaker adds the speaker of the line whose content is at i, if it has one. All are one column.
// It returns where to read on: a stamp holds no values.
func (r *Reader) speaker(i int) int {
	if t := turnOf(r.text[i:r.lineEnd]); t.start < t.end && (t.stamped && (t.said != "" || r.chat == headedChat) || r.chat == dialogue) {
		label := r.label("speaker")
		r.add(Item{Label: label, Start: i + t.start, End: i + t.end})
		r.batch.Items[len(r.batch.Items)-1].Path = pathTo(0, label.hash)
		if t.stamped && r.batch.Format == Text {
			return i + t.start
		}
	}
	return i
}

func turnOf(line string) (t turn) {
	head := line[:min(len(line), 2*longestSpeaker)]
	if strings.HasPrefix(head, "<v ") { // WebVTT
		t.start, t.end = nameIn(head, len("<v "), max(len("<v "), strings.IndexByte(head, '>')))
		return turn{start: t.start, end: t.end, stamped: true}
	}
	if first, _, _ := strings.Cut(head, " "); strings.Contains(strings.TrimSuffix(first, ","), ",") && !strings.Contains(first, ":") {
		return turn{isData: true}
	}
	from, to := stampIn(head)
	t.stamped = to > 0
	if from > 0 {
		stamp := strings.TrimRight(head[from:to], " ")
		if to == len(line) || strings.ContainsAny(stamp, ")]") || strings.HasSuffix(stamp, ":") {
			t.start, t.end = nameIn(head, 0, from)
			t.said = line[from:]
		}
	} else if end := endOfSpeaker(head, to); end > 0 {
		if t.said = line[end:]; t.stamped || head[0] == '<' || isCast(head[:end], t.said) {
			t.start, t.end = nameIn(head, to, end)
		}
	}
	if t.stamped && hasLevel(head[:cmp.Or(t.end, min(len(head), to+len("CRITICAL")))]) {
		return turn{isData: true}
	}
	return t
}

// isCast reports whether, with no time beside it, a label may be a speaker's: up to three capitalised words and a role, and no link after it.
func isCast(label, said string) bool {
	name, _, _ := strings.Cut(strings.Trim(label, "* "), " (")
	if name == "" || strings.Count(name, " ") > 2 || strings.Contains(name, " [") || strings.Contains(said[:min(len(said), len(":** <https://"))], "://") {
		return false
	}
	return !endsInSmallWord(name)
}

// hasLevel reports whether the start of a line says how grave it is, in a word or, as Android does, a letter.
func hasLevel(head string) bool {
	for word := range strings.FieldsFuncSeq(head, isNoLetter) {
		if logLevels.Get(word) || len(word) == 1 && chars.OneOf(rune(word[0]), "VDIWEF") && strings.Contains(head, ".") && !strings.HasSuffix(head, word) {
			return true
		}
	}
	return false
}

func endsInSmallWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text[strings.LastIndexByte(text, ' ')+1:])
	return unicode.IsLower(first)
}

// isDecoration is true of emphasis, brackets, spaces and emoji.
func isDecoration(r rune) bool {
	return chars.OneOf(r, " *_~@+<[=\ufe0f") || r >= utf8.RuneSelf && !unicode.In(r, unicode.Letter, unicode.Mark)
}

// isProgram reports whether text, from the last letter of a name on, makes it a program's: sshd[412] or Users#show.
func isProgram(text string) bool {
	return text[0] != ' ' && text[1] == '[' || text[1] == '#' && chars.IsLetter(text[2])
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// stampIn returns where the date and time are that start line or follow a name. The end is 0 if there are none.
func stampIn(line string) (start, end int) {
	clock := strings.IndexByte(line, ':')
	if clock < 1 || clock+2 >= len(line) || !chars.IsDigit(line[clock-1]) || !chars.Decimal.All(line[clock+1:clock+3]) {
		clock = 0
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(line, "["))
	if unicode.IsDigit(first) {
		if end = closedStamp(line, clock); end > 0 {
			return 0, end
		}
	} else {
		start = stampStart(line[:clock])
	}
	for end = clock; clock > 0; {
		rest := strings.TrimLeft(line[end:], chars.Digits+" \t:.,/+-)]\u202f\u00a0")
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLetter))]
		end = len(line) - len(rest)
		if !stampWords.Get(word) {
			break
		}
		end += len(word)
	}
	return start, end
}

// closedStamp returns the end of the bracket or dash that closes a stamp in any language, or 0.
func closedStamp(line string, clock int) int {
	for _, closer := range [...]string{"] ", " - ", " – "} {
		n := strings.Index(line[clock:min(len(line), clock+longestSpeaker)], closer)
		if n >= 0 && (clock > 0 && n < 24 || clock == 0 && n >= len("1.2.24 9.05")) && !strings.Contains(line[:clock+n], ": ") {
			return clock + n + len(closer)
		}
	}
	return 0
}

// stampStart returns where the numbers, signs and words of a date start that end text.
func stampStart(text string) int {
	for numbers := 0; ; numbers++ {
		rest := strings.TrimRightFunc(text, isNoLetter)
		before := strings.TrimRightFunc(rest, unicode.IsLetter)
		word, gap := rest[len(before):], text[len(rest):]
		hasDay := strings.ContainsAny(gap, chars.Digits) && (numbers > 0 || strings.Count(strings.TrimSpace(gap), " ") > 0)
		isDate := weekdays.Get(word) && numbers > 0 || dateWords.Get(word) && (hasDay || chars.IsDigit(lastByte(strings.TrimRight(before, " "))))
		if !stampWords.Get(word) && !isDate {
			return len(rest)
		}
		text = before
	}
}

func lastByte(s string) byte {
	if s == "" {
		return 0
	}
	return s[len(s)-1]
}

// endOfSpeaker returns the end of what may be a speaker at line[i], or 0. After a time, that may be all of the line.
func endOfSpeaker(line string, i int) int {
	rest := line[i:]
	if end := strings.Index(rest, "> "); end > 0 && rest[0] == '<' && !strings.Contains(rest, "</") { // IRC
		return i + end
	}
	if i > 0 && i <= len("10:02 PM\t") && line[i-1] == '\t' && strings.Count(rest, "\t") == 1 { // LINE
		return i + strings.IndexByte(rest, '\t')
	}
	end := strings.IndexByte(rest, ':')
	if wide := strings.Index(rest, wideColon); wide >= 0 && (end < 0 || wide < end) {
		return i + wide
	}
	switch {
	case end < 0 && i > 0 && !strings.Contains(rest, "\t"):
		return len(line)
	case end < 0, end+1 < len(rest) && !chars.OneOf(rune(rest[end+1]), " \t*"):
		return 0
	}
	return i + end
}

// nameIn returns the name in line[start:end], without its decoration or the account or role after it. It is empty if that is no name.
func nameIn(line string, start, end int) (int, int) {
	name := strings.TrimLeftFunc(line[start:end], isDecoration)
	if sender, found := strings.CutPrefix(strings.TrimPrefix(name, "Message f"), "rom "); found || strings.HasPrefix(name, "From ") {
		name = strings.TrimLeft(strings.TrimPrefix(sender, "From "), " ")
		end -= len(name)
		name, _, _ = strings.Cut(name, " to ")
		end += len(name)
	}
	start = end - len(name)
	cut := nameEnds.Find(name, 0)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) || cut+1 < len(name) && isProgram(name[cut-1:]) {
		return 0, 0
	}
	name = strings.TrimRightFunc(name[:cut], func(r rune) bool { return isDecoration(r) || r < utf8.RuneSelf && !chars.IsLetter(r) })
	words := strings.Count(name, " ") + 1
	isSentence := words > 2 && endsInSmallWord(name) || strings.Count(name, ",") > strings.Count(name, ", ")
	if len(name) > longestSpeaker || words > 5 || isSentence || notInName.Find(name, 0) < len(name) {
		return 0, 0
	}
	return start, start + len(name)
}
