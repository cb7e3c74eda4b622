package names

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// In any language, a letter names its reader after its greeting, and its writer after its farewell or above a quotation of it.

var (
	// greetings and farewells hold the last word of each, in small letters.
	greetings = dict.Set(`hi hello hey dear morning afternoon evening hallo liebe lieber moin servus morgen tag abend geehrte geehrter bonjour bonsoir
		salut coucou cher chère hola estimado estimada querido querida días tardes noches olá oi prezado prezada caro cara dia tarde noite ciao
		gentile egregio salve buongiorno buonasera beste hoi dag geachte goedemorgen goedemiddag halo hai yth hej hejsan hei moi kære kjære cześć
		witaj witam dobry ahoj szia kedves bună merhaba sayın chào привет здравствуйте уважаемый уважаемая дорогой дорогая день привіт вітаю`)
	farewells = dict.Set(`best regards thanks cheers sincerely wishes yours faithfully thx br rgds warmly respectfully care soon advance again you love
		grüße grüßen grüsse grüssen gruß gruss lg vg mfg danke dank cordialement cdlt amicalement salutations merci journée bientôt saludos saludo
		atentamente gracias abrazo cordialmente atenciosamente att abraços abraço abs obrigado obrigada cumprimentos saluti grazie presto groet
		groeten groetjes mvg bedankt salam hilsen hälsningar mvh vh tack takk terveisin kiitos pozdrawiam poważaniem pozdravem üdvözlettel
		saygılarımla teşekkürler уважением спасибо повагою`)
	// addressees may follow a greeting, and name nobody.
	addressees = dict.Set(`zusammen alle allen allemaal leute kollegen kolleginnen kunde kundin damen herren welt team tous toutes monde équipe client
		cliente todos todas equipo equipe mundo amigo amigos pessoal tutti mondo klant collega semua kak allihopa kaikki wszystkim
		всем коллеги друзья клиент мир команда служба администрация everyone folks devs gmbh ltd inc llc`)
	// signs start a signature, unlike the dash and space of a list. An underscore stands for a space.
	signs = dict.Set(`- -- --_ / ~ ~_ – –_ — —_`)
	// wrote stands beside the writer's name in the line above a quotation.
	wrote = []string{" wrote", " a écrit", " escribió", " ha scritto", " escreveu", " napisał", " kirjoitti", " menulis", " schrieb ", " schreef ", " skrev "}
)

const (
	longestSalutation = 48 // bytes
	signMarks         = "-/~–— "
)

var quoteMarks, signLeads = chars.NewSet("> \t"), chars.NewSet(signMarks)

// appendSaluted appends the names in "Hola Lucía,", "Thanks, Ann", "-Ann Lee" and "On 3 May, Ann wrote:", and on the line after "Best,".
func appendSaluted(dst []Span, text string) []Span {
	afterFarewell := false
	for start := 0; start < len(text); {
		line, _, _ := strings.Cut(text[start:], "\n")
		unquoted := line[quoteMarks.Skip(line, 0):]
		words := unquoted
		if words != "" && signLeads[words[0]] {
			words = strings.TrimLeft(words, signMarks)
		}
		at, mark := start+len(line)-len(words), unquoted[:len(unquoted)-len(words)]
		start, words = start+len(line)+1, strings.TrimRight(words, " \r")
		if words == "" {
			continue
		}
		isShort, isSigned := len(words) < longestSalutation, mark != "" && signs.Get(strings.Replace(mark, " ", "_", 1))
		name := Span{End: len(strings.TrimSuffix(words, "."))}
		if !isShort || !afterFarewell && !isSigned || !isNameAlone(words[:name.End], afterFarewell && mayBeSignature(words)) {
			name = saluted(words)
		}
		if name.Start < name.End {
			dst = append(dst, Span{Start: at + name.Start, End: at + name.End})
		}
		afterFarewell = isShort && isFarewell(strings.TrimRight(words, ",!."))
	}
	return dst
}

// saluted returns the name after the greeting or the farewell that starts line, or else its writer.
func saluted(line string) Span {
	head := line[:min(len(line), longestSalutation)]
	for i, words := 0, 0; words < 3; words++ {
		n := strings.IndexByte(head[i:], ' ')
		if n < 0 {
			break
		}
		word := strings.TrimRight(head[i:i+n], ",!")
		i += n + 1
		greets := isIn(greetings, word) && (words == 0 || len(word) > len("dear") || word == "Tag" || word == "dia")
		if !greets && (word == "you" && words != 1 || !isIn(farewells, word)) {
			continue
		}
		end := i + strings.IndexAny(line[i:min(len(line), i+longestSalutation)]+",", ",!:")
		if name := strings.TrimRight(line[i:end], ". "); isNameAlone(name, greets && (line[end:] == "," || line[end:] == "!" && isCyrillic(line))) {
			return Span{Start: i, End: i + len(name)}
		}
	}
	return writer(line)
}

// writer returns the name in a line such as "On 3 May, Ann Lee wrote:" or "Am 3. Mai schrieb Ann Lee:".
func writer(line string) Span {
	line, introduces := strings.CutSuffix(line, ":")
	for n := 0; introduces && n < len(wrote); n++ {
		end := strings.LastIndex(line, wrote[n])
		if end < 0 {
			continue
		}
		start := strings.LastIndexAny(line[:end], chars.Digits+",") + 1
		isDated := start > 0
		if strings.HasSuffix(wrote[n], " ") {
			start, end = end+len(wrote[n]), len(line)
		}
		name := strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(line[start:end], " \u202f"), "AM "), "PM ")
		if len(name) < longestSalutation && isNameAlone(name, isDated) {
			return Span{Start: end - len(name), End: end}
		}
	}
	return Span{}
}

// isIn reports whether word is in set, but for its first capital.
func isIn(set *dict.Dict[bool], word string) bool {
	first, size := chars.First(word)
	if chars.IsLower(first) || chars.IsHan(first) {
		return set.Get(word)
	}
	var buffer [longestSalutation]byte
	return set.GetBytes(append(utf8.AppendRune(buffer[:0], unicode.ToLower(first)), word[size:]...))
}

// mayBeSignature is false of one word in Latin letters, which is as often a company, and of a sentence.
func mayBeSignature(line string) bool {
	return (strings.Contains(line, " ") || isCyrillic(line)) && !strings.HasSuffix(line, ".")
}

func isSalutation(word string) bool {
	return isIn(greetings, word) || isIn(farewells, word) || isIn(addressees, word) || isIn(addressees, strings.TrimSuffix(word, "s"))
}

func isFarewell(line string) bool {
	return isIn(farewells, line[strings.LastIndexByte(line, ' ')+1:]) && strings.Count(line, " ") < 4
}

func isCyrillic(text string) bool { return text != "" && text[0]&^1 == 0xD0 }

var cyrillicName = regexp.MustCompile(`^\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+){0,2}$`)

// isNameAlone reports whether text is capitalised words that could all be names. The first must be a known
// given name, unless a name is expected.
func isNameAlone(text string, expected bool) bool {
	if isCyrillic(text) {
		word, _, _ := strings.Cut(text, " ")
		return expected && cyrillicName.MatchString(text) && !isIn(addressees, word)
	}
	end := 0
	for word := range latin.Words(embedded, text) {
		first, size := utf8.DecodeRuneInString(text[word.Start:])
		isUnknown := !word.Ambiguous && !isSalutation(text[word.Start:word.End])
		fits := word.Listed || word.Given || expected && isUnknown && !word.Accessory || end > 0 && (word.Accessory || word.Surname || isUnknown)
		if !fits || !unicode.IsUpper(first) || word.Start > end+len(". ") || end == 0 && chars.IsUpper(text[min(len(text)-1, word.Start+size)]) {
			return false
		}
		end = word.End
	}
	return end > 0 && end == len(text)
}

const (
	// notNames end the words before 様 and さん that name nobody, as in 仕様 and お客様.
	notNames       = "仕同模多客皆奥神王有異貴者長員社人主母父兄姉娘嬢様々屋店先"
	koreanSurnames = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민"
)

// appendHonoured appends the names before a Japanese or Korean honorific: 山田様, 김민수 고객님.
func appendHonoured(dst []Span, text string) []Span {
	const size = len("字")
	for _, honorific := range [...]string{"様", "さん", "님", " 씨"} {
		for at := 0; ; {
			i := chars.Index(text[at:], honorific)
			if i < 0 {
				break
			}
			from := max(at, at+i-8*size)
			before := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(text[from:at+i], "고객"), "회원"), " ")
			at += i + len(honorific)
			if name := honoured(before); name != "" {
				dst = append(dst, Span{Start: from + len(before) - len(name), End: from + len(before)})
			}
		}
	}
	return dst
}

// honoured returns the name that ends text, or "".
func honoured(text string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	if chars.IsHan(last) {
		name := text[len(strings.TrimRightFunc(text, chars.IsHan)):]
		if n := utf8.RuneCountInString(name); n >= 2 && n <= 5 && !chars.OneOf(last, notNames) {
			return name
		}
		return ""
	}
	name := text[len(strings.TrimRightFunc(text, func(r rune) bool { return unicode.Is(unicode.Hangul, r) })):]
	if first, _ := utf8.DecodeRuneInString(name); len(name) == len("홍길동") && chars.OneOf(first, koreanSurnames) && !chars.OneOf(last, "자사장") {
		return name
	}
	return ""
}
