package detect

import "github.com/mcphook/mcphook/internal/text/chars"

const (
	fullWidthLead = 0xEF // first byte of the full-width forms
	haoTail       = 0xB7 // last byte of 号, which follows a house number
)

// anchors lists the pairs of bytes at which the scan stops: any of first, followed by any of
// second. It leaves out what text is mostly made of: words, spaces, and Chinese.
var anchors = chars.NewPairs([][2]string{
	{chars.Digits + "@+%\\\x1b\xEF\xB7", chars.AllBut("")},
	{chars.Upper, chars.AllBut(chars.Lower)}, // not the capital that starts a word
	{"b", "e"},                               // bearer
	{"B", "ae"},                              // Basic, Bearer
	{"(", chars.Digits + "+%\\\xEF"},         // (415), (+86)
	{"_-.=$", alnum + "_-+/%\\"},             // sk-…, sig=…, $2b$…, -----BEGIN
	{":", "/%\\" + alnum},                    // a URL, or a prefix such as scrypt:
}...)
