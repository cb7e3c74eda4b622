// Package doc finds the values in a document by its syntax alone. It knows nothing about people.
//
// [JSONReader] reads JSON, and [Reader] reads any other text. Both yield the same thing: batches of
// items. An item is a value with its label and quoting, or a mark that says which values belong
// together. So these two give the same items, but for their offsets and quotings:
//
//	{"owner": {"phone": "555-0101"}}      owner:
//	                                        phone: 555-0101
//
// Reading takes linear time, and allocates nothing for a value.
package doc

// Item is a value, or a mark of the structure around the values that follow it.
type Item struct {
	Label      *Label // nil for a value that takes the label of its group or column; an empty cell of a Header has its heading here
	Start, End int    // of a value, without its quotes
	// Path stands for the labels from the root down to the item. The values of one column share it,
	// whether that is a table's column or the same member in each object of a list.
	Path uint64
	// Record numbers the object, row or log line that the item is part of.
	Record  int32
	Column  int32 // the position of a cell in its row
	From    int32 // in JSON, where the member or element starts: at its name, or else at its value
	Depth   int32 // how many groups are around it
	Role    Role
	Ending  Ending
	Quoting Quoting
	Setting Setting
	InList  bool // in JSON, some array is around it
}

// Role says what an item is.
type Role uint8

// The roles.
const (
	Value   Role = iota
	Cell         // a value in a row
	Group        // the deeper items after it are its members
	Nested       // a group in a row, in the place of a cell
	Close        // the end of a JSON group
	Broken       // what follows is not valid JSON; no item comes after it
	Break        // the members of the group start a new record
	Table        // its label is the table's title, if it has one
	Resumed      // a table that may be the rest of the one before
	Header       // a row that the syntax marks as the header
	Row
	Filler // text that is no one's value, listed for its quoting
)

// Ending says how far a value goes. Only a Closed one surely goes as far as the item's End.
type Ending uint8

// The endings.
const (
	Closed Ending = iota
	Line          // its label starts the line, as in a form
	Phrase        // its label is in the middle of a line
	Word          // it follows "=" with no space
	Query         // it is in a query string
)

// Quoting says how a value is written, and so what the text that replaces it must obey.
type Quoting uint8

// The quotings.
const (
	Free        Quoting = iota
	Double              // in double quotes, with backslash escapes
	Single              // in single quotes, which are doubled
	YAMLPlain           // a YAML scalar with no quotes
	YAMLFlow            // the same, within brackets
	CSVBare             // a cell with no quotes
	CSVQuoted           // in double quotes, which are doubled
	Barred              // a cell between bars
	Markup              // an element's text or an attribute
	Numeral             // a bare number or date, where text would need quotes
	SQLNumeral          // the same, where those are single quotes
	JSONString          // a JSON string with no escape
	JSONEscaped         // a JSON string with escapes
	JSONNumber
	JSONLiteral // true, false or null, or Python's NaN
	JSONCutOff  // what there is of a string or number in which the JSON breaks off
)

var quotingNames = [...]string{
	Double: "double", Single: "single", YAMLPlain: "yaml", YAMLFlow: "yaml", CSVBare: "csv", CSVQuoted: "csv-quoted", Barred: "markdown",
	Markup: "markup", Numeral: "number", SQLNumeral: "number",
	JSONString: "json", JSONEscaped: "json", JSONNumber: "number", JSONLiteral: "json", JSONCutOff: "json",
}

// String returns the name by which a mask knows the quoting.
func (q Quoting) String() string { return quotingNames[q] }

// Quotings is a set of quotings.
type Quotings uint32

// Has reports whether one is in q.
func (q Quotings) Has(one Quoting) bool { return q>>one&1 != 0 }

// Setting says what kind of text a label is part of.
type Setting uint8

// The settings.
const (
	Data    Setting = iota
	Code            // a program, in which only a Closed value is a literal
	Mention         // a comment or a program's string, where labels are mostly talked about
)

// Format is the syntax of a stretch of text.
type Format uint8

// The formats.
const (
	Text  Format = iota // prose, forms, logs, markup, .env, INI and TOML
	Plain               // text with no structure at all, and so no items
	Source
	YAML
	Tabular
	JSON
)
