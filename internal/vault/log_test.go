package vault_test

import (
	"context"
	"slices"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/vault"
)

type countingStore struct {
	vault.Store
	reads *int
}

func (s countingStore) Get(ctx context.Context, ids []uint64) ([]vault.Record, error) {
	*s.reads += len(ids)
	return s.Store.Get(ctx, ids)
}

func TestOnlyOthersEntriesMakeAProcessReadTheLog(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		reads := 0
		ours, theirs := site(func() vault.Store { return countingStore{s(), &reads} }).open(t, "a"), s.open(t, "a")
		giveOne(t, ours, "crm", secret("first1secret"))
		expect.Equal(t, true, remembers(t, ours, "first1secret"))
		expect.Equal(t, 0, reads)

		// Their entry comes between the start of our reply and its commit.
		batch, lesson := expect.Must(ours.Begin(t.Context(), "crm")), ours.Memories()[0].Lesson(0)
		giveOne(t, theirs, "crm", secret("second2secret"))
		lesson.Learn(placeholder.Secret, "third3secret", 0, slices.Values([]string{}))
		expect.Must(batch.Commit(t.Context(), lesson.Marks()))
		expect.Equal(t, true, remembers(t, ours, "second2secret"))
		expect.Equal(t, true, remembers(t, theirs, "third3secret"))
	})
}

// A slowStore lets something happen between a Put and its return.
type slowStore struct {
	vault.Store
	meanwhile *func()
}

func (s slowStore) Put(ctx context.Context, change vault.Change) (vault.Receipt, error) {
	defer (*s.meanwhile)()
	return s.Store.Put(ctx, change)
}

func TestAClearDuringACommitHidesNoEntryOfTheNewLog(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		var meanwhile func()
		ours, theirs := site(func() vault.Store { return slowStore{s(), &meanwhile} }).open(t, "a"), s.open(t, "a")
		meanwhile = func() {
			expect.OK(t, theirs.Clear(t.Context()))
			ours.Prepare(t.Context())
			giveOne(t, theirs, "crm", secret("second2secret"))
		}
		giveOne(t, ours, "crm", secret("first1secret"))
		expect.Equal(t, true, remembers(t, ours, "second2secret"))
	})
}
