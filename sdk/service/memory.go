package service

import (
	"cmp"

	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/sdk"
)

// fitLimits fills in the limits that are not set, so that whatever is admitted fits in size bytes of memory.
func fitLimits(options sdk.Options, size int) sdk.Options {
	budget := admit.MostBytes
	if size > 0 {
		budget = admit.Fit(size, admit.MemoryPerPayload)
	}
	options.MaxPayloadBytes, options.MaxBytesInFlight = cmp.Or(options.MaxPayloadBytes, budget), cmp.Or(options.MaxBytesInFlight, budget)
	return options
}
