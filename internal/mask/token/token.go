// Package token seals values into short, reversible, deterministic tokens.
//
// A token is "tok1_", then lower-case unpadded Base32, then "9". The 1 is the format's version. The
// 9 is outside the Base32 alphabet, so a token ends even when letters follow it. The Base32 holds a
// header byte (six bits of key id, a bit for "is JSON", a bit for "packed") and the
// AES-SIV of the value, with the header as associated data. Packed values take four bits a character.
// A value that is JSON is a number, or a string in its quotes with the escapes that a file gave it.
package token

import (
	"encoding/base32"
	"errors"
	"strings"

	"github.com/tink-crypto/tink-go/v2/daead/subtle"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/chars"
)

const (
	prefix     = "tok1_"
	terminator = "9"

	keyIDMask  = 0b1111_1100
	jsonFlag   = 0b10
	packedFlag = 0b01

	packable = "0123456789+- ()" // the sixteenth value pads
)

// KeySize is the length of the material that NewKey takes: an AES-SIV key and a byte of key id.
const KeySize = subtle.AESSIVKeySize + 1

// ErrInvalid is the error for a token that was altered, or made under a key that is not held.
var ErrInvalid = errors.New("a token is altered or unknown")

// Next returns where the first token at or after an offset starts and ends, or else the end of text for both.
// It also finds a damaged one, so that it is refused instead of passed on.
func Next(text string, from int) (start, end int) {
	for {
		underscore := strings.IndexByte(text[from:], '_')
		if underscore < 0 {
			return len(text), len(text)
		}
		end = from + underscore + 1
		if start = end - len(prefix); start >= from && chars.IsDigit(text[end-2]) && strings.EqualFold(text[start:end-2], "tok") {
			if end = body.Skip(text, end); strings.HasPrefix(text[end:], terminator) {
				end += len(terminator)
			}
			return start, end
		}
		from = end
	}
}

var body = chars.NewSet(chars.Lower + chars.Upper + "012345678")

var encoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// Key seals and opens tokens. It is safe for concurrent use.
type Key struct {
	id byte
	// Functions and not the cipher, whose key fmt would print.
	encrypt, decrypt func(data, header []byte) ([]byte, error)
}

// NewKey takes KeySize secret bytes.
func NewKey(material []byte) (Key, error) {
	cipher, err := subtle.NewAESSIV(material[1:])
	if err != nil {
		return Key{}, err
	}
	return Key{material[0] & keyIDMask, cipher.EncryptDeterministically, cipher.DecryptDeterministically}, nil
}

// Seal returns the token for a string, or for the text of a JSON number.
func (k Key) Seal(text string, number bool) (string, error) { return k.seal(text, number) }

// SealQuoted returns the token for a valid JSON string, which keeps its escapes.
func (k Key) SealQuoted(quoted string) (string, error) { return k.seal(quoted, true) }

func (k Key) seal(text string, isJSON bool) (string, error) {
	header, plain := []byte{k.id}, []byte(text)
	if isJSON {
		header[0] |= jsonFlag
	}
	if strings.Trim(text, packable) == "" {
		header[0] |= packedFlag
		plain = pack(text)
	}
	sealed, err := k.encrypt(plain, header)
	return prefix + encoding.EncodeToString(append(header, sealed...)) + terminator, err
}

// Opened is what a token holds.
type Opened struct {
	Text     string
	Spelling string // what SealQuoted was given, without the quotes
	Number   bool
	OldKey   bool // its key is not the first
}

// Open returns the value that was sealed in token under one of keys. Letter case does not matter.
func Open(keys []Key, token string) (Opened, error) {
	text, isJSON, age, err := open(keys, token)
	if isJSON && isString(text) {
		return Opened{Text: jsonscan.Unquote(text), Spelling: text[1 : len(text)-1], OldKey: age > 0}, nil
	}
	return Opened{Text: text, Number: isJSON, OldKey: age > 0}, err
}

func isString(text string) bool {
	return jsonscan.At(text, 0) == '"' && jsonscan.Validate(text, 0) == nil
}

func open(keys []Key, token string) (text string, isJSON bool, age int, err error) {
	data, ok := decode(token)
	if !ok {
		if data, ok = decode(strings.ToLower(token)); !ok {
			return "", false, 0, ErrInvalid
		}
	}
	for age, k := range keys {
		if k.id != data[0]&keyIDMask {
			continue
		}
		if plain, err := k.decrypt(data[1:], data[:1]); err == nil {
			if data[0]&packedFlag != 0 {
				plain = unpack(plain)
			}
			return string(plain), data[0]&jsonFlag != 0, age, nil
		}
	}
	return "", false, 0, ErrInvalid
}

func decode(token string) (data []byte, ok bool) {
	text, hasPrefix := strings.CutPrefix(token, prefix)
	text, isEnded := strings.CutSuffix(text, terminator)
	data, err := encoding.AppendDecode(make([]byte, 0, len(text)), []byte(text))
	if !hasPrefix || !isEnded || err != nil {
		return nil, false
	}
	// Encoding the last group again catches a change to the spare bits of the last character.
	var again [8]byte
	groups := max(0, len(data)-1) / 5
	return data, len(data) > 0 && string(encoding.AppendEncode(again[:0], data[5*groups:])) == text[8*groups:]
}

func pack(text string) []byte {
	packed := make([]byte, (len(text)+1)/2)
	for i := range packed {
		low := len(packable)
		if 2*i+1 < len(text) {
			low = strings.IndexByte(packable, text[2*i+1])
		}
		packed[i] = byte(strings.IndexByte(packable, text[2*i])<<4 | low)
	}
	return packed
}

func unpack(packed []byte) []byte {
	text := make([]byte, 0, 2*len(packed))
	for _, b := range packed {
		text = append(text, packable[b>>4])
		if low := int(b & 15); low < len(packable) {
			text = append(text, packable[low])
		}
	}
	return text
}
