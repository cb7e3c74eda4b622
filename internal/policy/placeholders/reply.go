package placeholders

import (
	"context"
	"errors"
	"iter"

	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/text/literals"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/memory"
)

// A Source is what the replies of one process share.
type Source struct {
	Vault *vault.Vault // or nil
	// Memories are searched, and the first is taught. They are the vault's, if there is one. With none, nothing is followed.
	Memories []*memory.Memory
	// Secrets returns those that are known from the start. It may be nil.
	Secrets func() []string
}

// A Reply is the masking of one message. It is not safe for concurrent use.
type Reply struct {
	*Source
	// LearnsNothing keeps what is masked out of the memory, which is still searched.
	LearnsNothing bool

	server string
	scope  uint64

	batch  *vault.Batch // nil with no vault, or if it is down
	down   error
	lesson *memory.Lesson

	holdsSyntax map[placeholder.Number]bool
	needsFacts  bool

	echoes echoes
	held   map[placeholder.Number]bool // those that the message holds as text, and that the vault has too
}

// Begin starts on a message of a server. Values are followed within a scope. If the vault cannot be used, that
// is the error, and the Reply can still mask a message that needs no placeholder.
func (s *Source) Begin(ctx context.Context, server string, scope uint64) (*Reply, error) {
	r := &Reply{Source: s, server: server, scope: scope}
	if s.Vault != nil {
		r.batch, r.down = s.Vault.Begin(ctx, server)
	}
	if s.Memories == nil {
		return r, r.down
	}
	if r.lesson = s.Memories[0].Lesson(scope); s.Secrets == nil || r.down != nil {
		return r, r.down
	}
	// Asked each time, since the vault may have been cleared.
	for i, secret := range s.Secrets() {
		r.lesson.Learn(placeholder.Secret, secret, -1-i, func(func(string) bool) {})
	}
	_, err := r.commit(ctx)
	return r, err
}

type replyKey struct{}

func replyOf(ctx context.Context) *Reply {
	r, _ := ctx.Value(replyKey{}).(*Reply)
	return r
}

var errUnsettled = errors.New("the vault found no free number for a value")

// Run calls mask with a context under which placeholders and memory work, and commits what it gave. Only then may
// its result be shown. It calls mask again if a number turns out to be another value's.
func (r *Reply) Run(ctx context.Context, mask func(context.Context) ([][]byte, error)) ([][]byte, error) {
	inner := context.WithValue(ctx, replyKey{}, r)
	if r.lesson != nil {
		inner = engine.WithMemory(inner, r)
	}
	const attempts = 16
	for range attempts {
		masked, err := mask(inner)
		if err != nil {
			return nil, err
		}
		for i := 0; r.needsFacts && i < len(masked); i++ {
			restore.Facts(masked[i], r.holdsSyntax, r.batch.Note)
		}
		if settled, err := r.commit(ctx); err != nil {
			return nil, err
		} else if settled {
			return masked, nil
		}
	}
	return nil, errUnsettled
}

func (r *Reply) commit(ctx context.Context) (settled bool, _ error) {
	var marks []memory.Mark
	if r.lesson != nil {
		marks = r.lesson.Marks()
	}
	if r.batch != nil {
		return r.batch.Commit(ctx, marks)
	}
	if r.lesson != nil {
		r.Memories[0].Add(marks)
	}
	return true, nil
}

// strong is the confidence, in percent, below which a finding is not followed: a mistake would spread.
const strong = 80

// Masked makes a Reply an engine.Memory.
func (r *Reply) Masked(m *engine.Masked) {
	if m.Confidence < strong || r.LearnsNothing {
		return
	}
	kind, around := placeholder.KindOf(m.Kind), m.Neighbours
	if kind == placeholder.Secret && m.In != "" {
		around = memory.Beside(m.In, m.Start, m.Start+len(m.Value))
	}
	r.lesson.Learn(kind, m.Value, m.Record, around)
}

// Recall makes a Reply an engine.Memory.
func (r *Reply) Recall(text string, masked []literals.Stretch, neighbours iter.Seq[string], found func(start, end int, kind string)) {
	for _, m := range r.Memories {
		m.Recall(r.scope, text, neighbours, func(start, end int, kind placeholder.Kind) {
			if kind == placeholder.Value {
				found(start, end, "") // that of a path or a key
			} else {
				found(start, end, kind.String())
			}
		}, masked...)
	}
}
