package redis

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/mcphook/mcphook/internal/vault"
)

const (
	prefix   = "mcphook:{vault}:"
	stateKey = prefix + "state"
	// A script stops the server for everyone, so each gets this many records at most.
	perScript = 1024
)

func keyOf(id uint64) string { return prefix + strconv.FormatUint(id, 10) }

func script(source string) *redis.Script { return redis.NewScript(-1, source) }

func (s *Store) run(ctx context.Context, script *redis.Script, keys []string, arguments redis.Args) (reply []any, err error) {
	err = s.with(ctx, func(conn redis.Conn) (err error) {
		reply, err = redis.Values(script.Do(conn, append(redis.Args{len(keys)}.AddFlat(keys), arguments...)...))
		return err
	})
	return reply, err
}

// A server that has lost its data has no state, so the first to look starts a new epoch.
var head = script(`
if redis.call('exists', KEYS[1]) == 0 then
	redis.call('hset', KEYS[1], 'version', ARGV[1], 'epoch', ARGV[2], 'position', 0)
end
return redis.call('hmget', KEYS[1], 'version', 'epoch', 'position')`)

// Head is that of vault.Store.
func (s *Store) Head(ctx context.Context) (vault.Head, error) {
	state, err := redis.Int64s(s.run(ctx, head, []string{stateKey}, redis.Args{vault.Version, rand.Int64()}))
	if err != nil {
		return vault.Head{}, err
	} else if state[0] != vault.Version {
		return vault.Head{}, vault.NewerError(int(state[0]))
	}
	return vault.Head{Epoch: uint64(state[1]), Position: uint64(state[2])}, nil
}

// KEYS are the state and the records. ARGV are five settings, the records' boxes and the log's entries.
// It returns the position of the last entry, and then those of the records that it left out.
var put = script(`
local life, server, prefix, logStart, logSize = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
local receipt = {0}
for i = 2, #KEYS do
	local box, held = ARGV[i + 4], redis.call('hget', KEYS[i], '')
	if held and held ~= box then
		receipt[#receipt + 1] = i - 2
	else
		redis.call('hset', KEYS[i], '', box, server, '')
		redis.call('expire', KEYS[i], life)
	end
end
for i = #KEYS + 5, #ARGV do
	receipt[1] = redis.call('hincrby', KEYS[1], 'position', 1)
	local key = prefix .. string.format('%.0f', logStart + receipt[1] % logSize)
	redis.call('hset', key, '', ARGV[i])
	redis.call('expire', key, life)
end
return receipt`)

// Put is that of vault.Store.
func (s *Store) Put(ctx context.Context, change vault.Change) (receipt vault.Receipt, _ error) {
	for done := 0; done < len(change.Records) || change.Log != nil; done += perScript {
		keys := []string{stateKey}
		arguments := redis.Args{int64(vault.Lifetime.Seconds()), "s:" + change.Server, prefix, int64(vault.LogStart), vault.LogSize}
		for _, r := range change.Records[done:min(len(change.Records), done+perScript)] {
			keys, arguments = append(keys, keyOf(r.ID)), append(arguments, r.Box)
		}
		positions, err := redis.Int64s(s.run(ctx, put, keys, arguments.AddFlat(change.Log)))
		if err != nil {
			return vault.Receipt{}, err
		}
		for _, i := range positions[1:] {
			receipt.Taken = append(receipt.Taken, done+int(i))
		}
		receipt.Logged, change.Log = max(receipt.Logged, uint64(positions[0])), nil
	}
	return receipt, nil
}

// It returns the seconds left and the fields of each key, in turn.
var get = script(`
local all = {}
for i, key in ipairs(KEYS) do
	all[2 * i - 1], all[2 * i] = redis.call('ttl', key), redis.call('hgetall', key)
end
return all`)

// Get is that of vault.Store.
func (s *Store) Get(ctx context.Context, ids []uint64) (found []vault.Record, _ error) {
	for some := range slices.Chunk(ids, perScript) {
		keys := make([]string, len(some))
		for i, id := range some {
			keys[i] = keyOf(id)
		}
		replies, err := s.run(ctx, get, keys, nil)
		if err != nil {
			return nil, err
		}
		for i, id := range some {
			life, _ := redis.Int64(replies[2*i], nil)
			fields, _ := redis.StringMap(replies[2*i+1], nil)
			if box, exists := fields[""]; exists {
				found = append(found, vault.Record{ID: id, Box: []byte(box), Servers: serversIn(fields), Expires: time.Now().Add(time.Duration(life) * time.Second)})
			}
		}
	}
	return found, nil
}

func serversIn(fields map[string]string) (servers []string) {
	for field := range fields {
		if server, is := strings.CutPrefix(field, "s:"); is {
			servers = append(servers, server)
		}
	}
	return servers
}

// ids lists every record's.
func (s *Store) ids(ctx context.Context) (ids []uint64, _ error) {
	err := s.with(ctx, func(conn redis.Conn) error {
		for cursor := "0"; ; {
			var keys []string
			reply, err := redis.Values(conn.Do("scan", cursor, "match", prefix+"[0-9]*", "count", perScript))
			if err == nil {
				_, err = redis.Scan(reply, &cursor, &keys)
			}
			for _, key := range keys {
				if id, err := strconv.ParseUint(strings.TrimPrefix(key, prefix), 10, 64); err == nil {
					ids = append(ids, id)
				}
			}
			if err != nil || cursor == "0" {
				return err
			}
		}
	})
	slices.Sort(ids)
	return slices.Compact(ids), err // a scan may give a key twice
}

// Each is that of vault.Store.
func (s *Store) Each(ctx context.Context, visit func(vault.Record)) error {
	ids, err := s.ids(ctx)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, perScript) {
		records, err := s.Get(ctx, some)
		if err != nil {
			return err
		}
		for _, r := range records {
			visit(r)
		}
	}
	return nil
}

// KEYS are the state and the records. ARGV are the new epoch and the boxes, of which an empty one erases.
var replace = script(`
for i = 2, #KEYS do
	if ARGV[i] == '' then
		redis.call('del', KEYS[i])
	elseif redis.call('exists', KEYS[i]) == 1 then
		redis.call('hset', KEYS[i], '', ARGV[i])
	end
end
return {redis.call('hset', KEYS[1], 'epoch', ARGV[1])}`)

// Replace is that of vault.Store.
func (s *Store) Replace(ctx context.Context, records []vault.Record) error {
	_, err := s.Head(ctx)
	for done := 0; done < len(records) && err == nil; done += perScript {
		keys, arguments := []string{stateKey}, redis.Args{rand.Int64()}
		for _, r := range records[done:min(len(records), done+perScript)] {
			keys, arguments = append(keys, keyOf(r.ID)), append(arguments, r.Box)
		}
		_, err = s.run(ctx, replace, keys, arguments)
	}
	return err
}

// Clear is that of vault.Store. It leaves other programs' keys alone.
func (s *Store) Clear(ctx context.Context) error {
	ids, err := s.ids(ctx)
	if err != nil {
		return err
	}
	records := make([]vault.Record, len(ids))
	for i, id := range ids {
		records[i].ID = id
	}
	return s.Replace(ctx, records)
}

// Check is that of vault.Store. It writes, since a full or read-only server still answers reads.
func (s *Store) Check(ctx context.Context) error {
	if _, err := s.Head(ctx); err != nil {
		return err
	}
	return s.with(ctx, func(conn redis.Conn) error {
		_, err := conn.Do("hset", stateKey, "version", vault.Version)
		return err
	})
}
