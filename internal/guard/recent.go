package guard

import "container/list"

// recent is a map that forgets its oldest entries, to stay within a number of them and a number of bytes.
type recent[K comparable, V any] struct {
	maxEntries, maxBytes int
	evicted              func(V) // if set, it gets each value that is pushed out

	entries map[K]*list.Element
	order   list.List // of *entry, oldest first
	bytes   int
}

type entry[K comparable, V any] struct {
	key   K
	value V
	bytes int
}

func newRecent[K comparable, V any](maxEntries, maxBytes int) *recent[K, V] {
	return &recent[K, V]{maxEntries: maxEntries, maxBytes: maxBytes, entries: map[K]*list.Element{}}
}

// put makes key the newest entry. bytes is the memory that it keeps alive.
func (r *recent[K, V]) put(key K, value V, bytes int) {
	r.remove(key)
	r.entries[key] = r.order.PushBack(&entry[K, V]{key, value, bytes})
	for r.bytes += bytes; len(r.entries) > r.maxEntries || r.bytes > r.maxBytes; {
		oldest := r.order.Front().Value.(*entry[K, V])
		if r.remove(oldest.key); r.evicted != nil {
			r.evicted(oldest.value)
		}
	}
}

// get finds an entry, which then counts as the newest.
func (r *recent[K, V]) get(key K) (value V, found bool) {
	element := r.entries[key]
	if element == nil {
		return value, false
	}
	r.order.MoveToBack(element)
	return element.Value.(*entry[K, V]).value, true
}

func (r *recent[K, V]) remove(key K) {
	if element := r.entries[key]; element != nil {
		r.bytes -= r.order.Remove(element).(*entry[K, V]).bytes
		delete(r.entries, key)
	}
}
