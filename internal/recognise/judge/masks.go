package judge

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/kindword"
)

const (
	hidden = "***"
	gap    = "****"
)

// isMask reports whether value is what a built-in mask, a token or a pseudonym makes of a value of the kind.
func isMask(kind lexicon.Kind, value string) bool {
	return (strings.IndexByte(value, '*') >= 0 || strings.IndexByte(value, '_') >= 0) && maskLength(kind, value) == len(value)
}

// maskLength returns the length of the mask that starts s, or 0.
func maskLength(kind lexicon.Kind, s string) int {
	if strings.HasPrefix(s, "tok1_") || strings.HasPrefix(s, "hash_") {
		if end := chars.Base64URL.Skip(s, 0); end >= len("hash_0123456789abcdef") && hasDigit(s[:end]) {
			return end
		}
	}
	return max(kindword.Length(s), starredLength(kind, s))
}

// starredLength is maskLength for the masks that are written with stars.
func starredLength(kind lexicon.Kind, s string) int {
	star := strings.IndexByte(clip(s, 6*utf8.UTFMax+1), '*')
	if star < 0 {
		return 0
	}
	shown, stars := utf8.RuneCountInString(s[:star]), run(clip(s[star:], 8), func(r rune) bool { return r == '*' })
	end := star + stars
	switch {
	case kind == lexicon.Email && shown <= 2 && stars == len(hidden) && strings.HasPrefix(s[end:], "@"):
		return end + email(s[end:])
	case shown == 0 && stars == len(hidden) && !chars.IsAlnum(byteAt(s, end)),
		kind == lexicon.Name && shown == 1 && stars == 1 && chars.IsLetterOrDigit(firstRune(s)),
		kind == lexicon.Address && shown >= 3 && shown <= 6 && stars == len(gap):
		return end
	case stars == len(gap) && showsLastFour(kind, shown):
		for range 4 {
			_, size := utf8.DecodeRuneInString(s[end:])
			end += size
		}
		return end
	}
	return 0
}

// showsLastFour reports whether a mask of the kind may show this many characters before its stars and four after them.
func showsLastFour(kind lexicon.Kind, shown int) bool {
	return kind == lexicon.Phone && (shown == 3 || shown == 0) || kind == lexicon.Bank && shown == 0
}
