package main

import (
	"fmt"

	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/recognise/names/han"
	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/testkit/spanscore"
)

// curve returns recall/precision on texts at a range of thresholds.
func curve(m model.Model, texts []text) (points []string) {
	for _, threshold := range []float64{0.2, 0.35, 0.5, 0.7, 0.9} {
		recall, precision := spanscore.Score(texts, func(text string) []model.Span {
			lattice := model.Lattice{Model: m, Thresholds: model.Thresholds{Full: threshold, Short: threshold, Listed: threshold, ShortListed: threshold}}
			return names.Merge(han.Append(latin.Append(nil, text, &lattice), text, &lattice), text)
		})
		points = append(points, fmt.Sprintf("%.2f: %.1f/%.1f", threshold, recall, precision))
	}
	return points
}
