// Package placeholder knows what a placeholder looks like, such as EMAIL_483920175512: how to write one, how to
// find one however it was copied, and which parts of a value one may cover. Package vault knows what they stand for.
package placeholder

import (
	"strconv"
	"strings"
)

// Kinds are the words that a placeholder can start with, in lower case. "value" is for data of no known kind.
// The vault stores a kind as its position, so new ones go at the end.
var Kinds = []string{
	"value", "secret", "id", "bank", "phone", "email", "address", "name", "ip", "birthdate", "handle", "plate", "location", "device",
}

// A Kind is a position in Kinds.
type Kind uint8

// The kinds that are treated in ways of their own.
var (
	Value     = KindOf("value")
	Secret    = KindOf("secret")
	Name      = KindOf("name")
	Birthdate = KindOf("birthdate")
)

// KindOf returns the kind of that name, or Value.
func KindOf(name string) Kind {
	if len(name) >= 2 && Kinds[byInitials[name[0]%32][name[1]%32]] == name {
		return byInitials[name[0]%32][name[1]%32]
	}
	return 0
}

// byInitials has each kind under its first two letters, which no other may share. KindOf is called for every masked value.
var byInitials = func() (kinds [32][32]Kind) {
	for k, name := range Kinds {
		kinds[name[0]%32][name[1]%32] = Kind(k)
	}
	return kinds
}()

func (k Kind) String() string { return Kinds[k] }

// A Number is a placeholder's 12 digits. The first is 3 or more, so that no timestamp or Chinese mobile number
// looks like one, and the last is a check digit.
type Number uint64

const (
	digits = 12
	// The range of the digits before the check digit.
	lowest, count = 3e10, 7e10
)

// Limit is above every Number.
const Limit = 1e12

// NumberFor turns a hash into a Number.
func NumberFor(hash uint64) Number {
	body := lowest + hash%count
	var text [digits]byte
	return Number(body*10 + uint64(checkDigit(strconv.AppendUint(text[:0], body, 10))))
}

// parse returns the Number that 12 digits spell, or 0.
func parse(text string) Number {
	if text[0] < '3' || checkDigit(text) != 0 {
		return 0
	}
	n, _ := strconv.ParseUint(text, 10, 64)
	return Number(n)
}

// Damm's table, which catches any one wrong digit and any swap of two neighbours.
const damm = "0317598642" + "7092154863" + "4206871359" + "1750983426" + "6123045978" +
	"3674209581" + "5869720134" + "8945362017" + "9438617205" + "2581436790"

func checkDigit[Text string | []byte](text Text) (digit byte) {
	for i := range len(text) {
		digit = damm[10*digit+text[i]-'0'] - '0'
	}
	return digit
}

// Format writes a placeholder.
func Format(kind Kind, n Number) string {
	text := append(make([]byte, 0, 32), prefixes[kind]...)
	return string(strconv.AppendUint(text, uint64(n), 10))
}

var prefixes = func() (all []string) {
	for _, kind := range Kinds {
		all = append(all, strings.ToUpper(kind)+"_")
	}
	return all
}()
