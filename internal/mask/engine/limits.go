package engine

import (
	"context"

	"github.com/mcphook/mcphook/internal/json/arena"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/cost"
)

// An abort ends a call from any depth of the walk, as in encoding/json. No caller can overlook
// it and go on to return a document that is only partly masked.
type abort struct{ err error }

// check ends the call with err, unless that is nil.
func check(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// catch is deferred, and turns an abort into an error.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case abort:
		*err = caught.err
	default:
		panic(caught)
	}
}

const (
	errTooLarge   = cost.Error("a reply of over 1 GB cannot be masked")
	errTooDense   = cost.Error("a text has too many selected values for its size; select it whole instead")
	errSwollen    = cost.Error("the masks would make the reply over four times as large; use a shorter mask, or drop the values")
	errSlowFilter = cost.Error("a path's filter would read the same data again and again; compare each item with single values, not with a whole list")
)

const (
	// Offsets are stored in 32 bits.
	maxInput = 1 << 30
	// Each level of quoting is unescaped anew, and doubles the backslashes of a replacement. Real
	// quoting doubles its own too and stays far below this; quoting by \u005c does not.
	maxQuotingPerByte = 16
	// A query in a filter reads a value a few times, or once for each level above it. One that reads
	// a list again for each item of another passes this.
	maxFilteredPerByte = 64
	// The spans of one text, and edits that cannot be written yet, take at most this many times the input.
	maxHeldPerByte = 4
	// Masks add at most this much. Redacting a list of digits in a string comes to it; a token for each is far more.
	maxGrowthPerByte = 3

	// The context is checked after this much work, which takes about a millisecond at most.
	// The unit is a byte of text.
	workPerCheck = 32 << 10
	workPerValue = 32
)

// limits bound the time and memory of one pass.
type limits struct {
	ctx                   context.Context
	arena                 *arena.Arena // for the output
	maxDepth, depth       int          // depth counts down
	untilCheck            int
	quoting               int // bytes left to unescape and escape
	maxHeld               int // in bytes
	growth                int // bytes left for masks to add
	filtered, maxFiltered int // the bytes that filters have read, and the most for each of their queries
}

func newLimits(ctx context.Context, inputSize int) limits {
	depth := jsonscan.MaxDepth(ctx)
	return limits{
		ctx: ctx, arena: arena.Of(ctx), maxDepth: depth, depth: depth, untilCheck: workPerCheck,
		quoting: maxQuotingPerByte*inputSize + 1<<20, maxHeld: maxHeldPerByte*inputSize + 1<<24,
		maxFiltered: maxFilteredPerByte*inputSize + 1<<24, growth: maxGrowthPerByte*inputSize + 1<<24,
	}
}

// work ends the call if its caller has gone.
func (l *limits) work(amount int) {
	l.untilCheck -= amount
	if l.untilCheck < 0 {
		l.checkContext()
	}
}

func (l *limits) checkContext() {
	l.untilCheck = workPerCheck
	check(l.ctx.Err())
}

// descend enters a container or embedded JSON, and ascend leaves it.
func (l *limits) descend() {
	if l.depth <= 0 {
		check(jsonscan.ErrTooDeep)
	}
	l.depth--
}

func (l *limits) ascend() { l.depth++ }

func (l *limits) quote(bytes int) {
	l.quoting -= bytes
	if l.quoting < 0 {
		check(jsonscan.ErrTooDeep)
	}
}

func (l *limits) filter(bytes, queries int) {
	l.filtered += bytes
	if l.filtered > l.maxFiltered*max(1, queries) {
		check(errSlowFilter)
	}
	l.work(bytes)
}

func (l *limits) grow(bytes int) {
	l.growth -= bytes
	if l.growth < 0 {
		check(errSwollen)
	}
}
