package maskers

import (
	"context"

	"github.com/mcphook/mcphook/internal/recognise/names"
)

// FindLogin finds the names that are spelt within logins, IDs and file names, such as yusuf_rossi_9620.
// The next call often needs these, so use it with a mask that can be restored. It links the model of [FindName].
var FindLogin Finder = loginFinder{}

type loginFinder struct{}

func (loginFinder) Kind() string { return string(NameField) }

func (loginFinder) Find(ctx context.Context, text string) ([]Span, error) {
	return findInPieces(ctx, text, func(piece string) []names.Span { return names.AppendLogins(nil, piece) })
}
