package policy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/picture"
	"github.com/mcphook/mcphook/internal/picture/ocr"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// CheckPrograms returns an error if the rules need a program that is not installed.
func (p *Policy) CheckPrograms(ctx context.Context) error {
	if !slices.ContainsFunc(p.File.Blocks, func(b *rulesfile.Block) bool { return b.Media == rulesfile.MaskMedia }) {
		return nil
	}
	if err := ocr.Check(ctx); err != nil {
		return fmt.Errorf("masking images: %w", err)
	}
	return nil
}

// MaskingPictures returns the same policy with media: mask for every call.
func (p *Policy) MaskingPictures() *Policy {
	masking := p.Trial(p.trace)
	last := &rulesfile.Block{Source: &rulesfile.Source{File: "mask"}, Media: rulesfile.MaskMedia}
	masking.File.Blocks = append(slices.Clip(p.File.Blocks), last)
	return masking
}

// maskMedium paints over what the rules select in an image. A fault of the image withholds it, and
// one of the rules, such as a vault that is down, refuses the call as it would for text.
func (r result) maskMedium(ctx context.Context, medium *mcp.Medium) error {
	// The rules see several readings of each value, under labels that may be data too. So their
	// notes are kept aside, and only what was painted is counted.
	reading := r
	reading.notes, reading.isGuess = notes{record: &sdk.Record{}, trace: &Trace{Explain: true}}, true
	var changes []Change
	var rulesErr error
	file, _ := medium.Bytes() // what is not Base64 is no PNG either
	masked, err := picture.Mask(ctx, ocr.Read, file, func(ctx context.Context, docs [][]byte) (selected []picture.Selection, _ error) {
		m, after, report, err := reading.mask(ctx, docs)
		if rulesErr = r.notes.explain(err); err != nil {
			return nil, err
		}
		m.noting(reading.notes).note(report, docs, after)
		changes = slices.DeleteFunc(reading.notes.trace.Changes, func(c Change) bool { return m.entries[c.Rule].Keeps })
		for _, c := range changes {
			selected = append(selected, picture.Selection{Doc: c.Doc, Start: c.Start, End: c.End, Kind: c.Kind, Mask: c.After})
		}
		return selected, nil
	})
	if err := cmp.Or(ctx.Err(), rulesErr); err != nil {
		return err
	}
	if err != nil {
		medium.Withhold(err.Error())
	} else {
		medium.Replace(masked.File)
	}
	for _, i := range masked.Selected {
		r.notes.painted(changes[i])
	}
	if r.notes.trace != nil {
		r.notes.trace.Unmasked = err
	}
	return nil
}

func (n notes) painted(c Change) {
	n.hit(c.Source, c.Written, 1)
	n.record.Found = append(n.record.Found, findingAt(maskers.Place{Kind: c.Kind, Path: "$", Label: "image", Count: 1}))
	if n.trace != nil && n.trace.Explain {
		c.Path = nil
		n.trace.Changes = append(n.trace.Changes, c)
	}
}
