package policy

import (
	"context"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

// planMedia settles what becomes of what rules cannot read. It follows the masks, unless a block says otherwise.
func (p *plan) planMedia() {
	m := &p.masks
	m.wary = m.set.Wary()
	for _, e := range m.entries {
		m.wary = m.wary || e.IsBuiltin() && !e.Keeps && e.Rule.With != nil
	}
	if m.media = rulesfile.KeepMedia; m.wary {
		m.media = rulesfile.WithholdMedia
	}
	for _, b := range p.blocks {
		// A block that only may apply can tighten the choice, but not loosen it.
		isTighter := b.Media == rulesfile.WithholdMedia || m.media == rulesfile.KeepMedia
		if b.Media != "" && (b.fit == certain || isTighter) {
			m.media = b.Media
		}
	}
}

// Wary makes a masking an mcp.Wary.
func (m masking) Wary() bool { return m.wary }

// FilterMedium makes a result an mcp.MediaFilter.
func (r result) FilterMedium(ctx context.Context, medium *mcp.Medium) error {
	switch r.media {
	case rulesfile.KeepMedia:
	case rulesfile.MaskMedia:
		return r.maskMedium(ctx, medium)
	default:
		medium.Withhold(mcp.Unread)
	}
	return nil
}
