package engine

// A Handle is embedded in the public rule set, so that other internal packages reach its Set
// though no exported name gives it.
type Handle struct{ set *Set }

// NewHandle returns a handle on set.
func NewHandle(set *Set) Handle { return Handle{set} }

func (h Handle) held() *Set { return h.set }

// A Holder is whatever embeds a Handle.
type Holder interface{ held() *Set }

// SetOf returns the set that h holds.
func SetOf(h Holder) *Set { return h.held() }
