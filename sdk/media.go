package sdk

import (
	"context"

	"github.com/mcphook/mcphook/internal/mcp"
)

// KeepMedia returns r, but lets images, audio and binary files through unread. Without it, the built-in rules and
// an allow-list put a short notice in their place.
func KeepMedia(r Rewriter) Rewriter { return keepingMedia{r} }

type keepingMedia struct{ Rewriter }

func (k keepingMedia) Wary() bool { return isWary(k.Rewriter) }

func (keepingMedia) FilterMedium(context.Context, *mcp.Medium) error { return nil }

func isWary(r Rewriter) bool {
	wary, is := r.(mcp.Wary)
	return is && wary.Wary()
}

// readablePieces returns the pieces of the server's message, once what rewriter cannot read has been dealt with.
func (e event) readablePieces(ctx context.Context, rewriter Rewriter) (*mcp.Pieces, error) {
	collect := func() (*mcp.Pieces, error) { return e.run.output.Pieces(e.exchange, e.run.core.EveryMessage) }
	pieces, err := collect()
	if err != nil {
		return nil, err
	}
	wary, media := isWary(rewriter), pieces.Media
	if wary {
		err = pieces.CheckLegible()
	}
	filter, filters := rewriter.(mcp.MediaFilter)
	for i := 0; i < len(media) && err == nil; i++ {
		if filters {
			err = filter.FilterMedium(ctx, media[i])
		} else if wary {
			media[i].Withhold(mcp.Unread)
		}
	}
	if err != nil || !pieces.ApplyMedia() {
		return pieces, err
	}
	if pieces, err = collect(); err == nil {
		pieces.Media = media
	}
	return pieces, err
}

func (e event) explainWithheld(media []*mcp.Medium) {
	for _, m := range media {
		if m.Explain() {
			e.Record().Withheld++
		}
	}
}
