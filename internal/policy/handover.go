package policy

import (
	"hash/maphash"
	"sync/atomic"
	"time"
)

// A handover takes what a large call restored to that call's result, which would otherwise open each token
// again to look for echoes. It holds one call's. Any other result does the work itself.
type handover struct{ last atomic.Pointer[handed] }

type handed struct {
	arguments uint64 // their hash, as the client sent them
	standIns
}

const worthHandingOver = 1024

var handoverSeed = maphash.MakeSeed()

func (h *handover) give(arguments []byte, restored standIns) {
	if len(restored.tokens) < worthHandingOver {
		return
	}
	hash := maphash.Bytes(handoverSeed, arguments)
	h.last.Store(&handed{hash, restored})
	time.AfterFunc(time.Minute, func() { h.takeBy(hash) }) // the result may never come
}

func (h *handover) take(arguments []byte) *handed {
	if h.last.Load() == nil {
		return nil
	}
	return h.takeBy(maphash.Bytes(handoverSeed, arguments))
}

func (h *handover) takeBy(hash uint64) *handed {
	if last := h.last.Load(); last != nil && last.arguments == hash && h.last.CompareAndSwap(last, nil) {
		return last
	}
	return nil
}
