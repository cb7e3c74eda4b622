package rulesfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Media says what becomes of images, audio and files that are not text.
type Media string

// The choices.
const (
	WithholdMedia Media = "withhold"
	MaskMedia     Media = "mask"
	KeepMedia     Media = "keep"
)

var mediaChoices = map[string]Media{"withhold": WithholdMedia, "keep": KeepMedia, "mask": MaskMedia}

// WithMedia returns rules of the product's own with the choice of the flag --media, which may be empty.
func (t Text) WithMedia(choice string) (Text, error) {
	switch t.media = mediaChoices[choice]; {
	case choice == "":
	case t.media == "":
		return t, fmt.Errorf("--media is one of %s", strings.Join(slices.Sorted(maps.Keys(mediaChoices)), ", "))
	case t.Lists != nil:
		return t, errors.New("--media takes the place of a rules file; in a file, write the block - media: " + choice)
	}
	return t, nil
}
