package model

// A Reading is what the model makes of a whole value.
type Reading struct {
	Chance      float64 // that it is a person's name, or a list of them
	First, Last Sort    // of its words in Latin letters, without titles and initials
	Everyday    int     // how many of those words are no names
}

// Sort is what the word lists say that a word chiefly is.
type Sort uint8

// The sorts. Those from Word on are no names.
const (
	NoWord Sort = iota
	Given
	RareGiven
	Surname
	RareSurname
	Pinyin
	NameOrWord // Will, Baker
	Unlisted
	Place
	Word
	ForeignWord
	WordOfThings // Bank, Street, Linux
	FunctionWord
	Code
)
