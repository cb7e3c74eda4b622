package vault

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/vault/memory"
)

// A Status counts what a vault holds.
type Status struct {
	Values   int
	ByKind   map[string]int
	ByServer map[string]int // a value that two servers gave counts for both
	// OldKey counts the values that only a key other than the newest opens, and OtherKey those that no key does.
	OldKey, OtherKey int
	Damaged          int
}

// Status reads the whole vault.
func (v *Vault) Status(ctx context.Context) (Status, error) {
	s := Status{ByKind: map[string]int{}, ByServer: map[string]int{}}
	err := v.store.Each(ctx, func(r Record) {
		if r.ID >= placeholder.Limit {
			return
		}
		contents, age, err := open(v.keys, r.ID, r.Box)
		value, isValue := valueIn(contents)
		switch {
		case errors.Is(err, errOtherKey):
			s.OtherKey++
			return
		case !isValue:
			s.Damaged++
			return
		case age > 0:
			s.OldKey++
		}
		s.Values++
		s.ByKind[value.Kind.String()]++
		for _, server := range r.Servers {
			s.ByServer[server]++
		}
	})
	return s, failure(err)
}

// Forget erases these values in any letter case, with their pieces and the memory of them.
// It returns how many placeholders stood for them.
func (v *Vault) Forget(ctx context.Context, values []string) (erased int, _ error) {
	f := newForgetting(values)
	var (
		changes []Record
		log     []Record
	)
	err := v.store.Each(ctx, func(r Record) {
		if isLogEntry(r.ID) {
			log = append(log, r)
			return
		}
		contents, _, _ := open(v.keys, r.ID, r.Box)
		value, isValue := valueIn(contents)
		if !isValue {
			value.Text, _ = spellingIn(contents)
			value.Kind = kindIn(contents)
		}
		if f.covers(value) {
			changes = append(changes, Record{ID: r.ID})
			if f.texts = append(f.texts, value.Text); isValue {
				erased++
			}
		}
	})
	if err != nil {
		return 0, failure(err)
	}
	return erased, failure(v.store.Replace(ctx, append(changes, v.without(log, f.texts)...)))
}

func kindIn(contents []byte) placeholder.Kind {
	if len(contents) < 2 {
		return placeholder.Value
	}
	return placeholder.Kind(contents[1])
}

type forgetting struct {
	texts  []string
	pieces map[Value]bool // in lower case
}

func newForgetting(values []string) *forgetting {
	f := &forgetting{texts: slices.Clone(values), pieces: map[Value]bool{}}
	for _, value := range values {
		value = strings.ToLower(value)
		for kind := range placeholder.Kind(len(placeholder.Kinds)) {
			placeholder.Pieces(kind, value, func(start, end int) { f.pieces[Value{Kind: kind, Text: value[start:end]}] = true })
		}
	}
	return f
}

func (f *forgetting) covers(v Value) bool {
	return f.pieces[Value{Kind: v.Kind, Text: strings.ToLower(v.Text)}]
}

// without returns the log's entries that have a mark of one of the texts, sealed again without it.
func (v *Vault) without(log []Record, texts []string) (changed []Record) {
	hashes := map[uint64]bool{}
	for _, k := range v.keys {
		for _, text := range texts {
			hashes[k.memory.Hash(text)] = true
		}
	}
	for _, r := range log {
		contents, age, _ := open(v.keys, LogStart, r.Box)
		marks := memory.Decode(contents)
		if kept := slices.DeleteFunc(marks, func(m memory.Mark) bool { return hashes[m.Hash] }); len(kept) < len(marks) {
			changed = append(changed, Record{ID: r.ID, Box: v.keys[age].seal(LogStart, memory.Encode(kept))})
		}
	}
	return changed
}

// Clear erases everything, whatever key it was sealed under.
func (v *Vault) Clear(ctx context.Context) error { return failure(v.store.Clear(ctx)) }
