package vault_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/redistest"
	"github.com/mcphook/mcphook/internal/vault"
)

func TestProcessesAgreeAndKnowWhichServerGaveAValue(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		first, second := s.open(t, "a"), s.open(t, "a")
		n := giveOne(t, first, "crm", secret("hunter2xyz"))
		expect.Equal(t, "hunter2xyz", look(t, second, "crm", n))
		expect.Equal(t, "hunter2xyz, another server's", look(t, second, "cr", n))
		expect.Equal(t, "hunter2xyz, another server's", look(t, second, "", n))
		expect.Equal(t, n, giveOne(t, second, "", secret("hunter2xyz")))
		expect.Equal(t, "hunter2xyz", look(t, first, "", n))
		expect.Equal(t, "hunter2xyz", look(t, first, "crm", n))
		expect.Equal(t, "unknown", look(t, first, "crm", placeholder.NumberFor(1)))
		expect.OK(t, first.Check(t.Context()))
	})
}

func TestACollisionGetsAnotherNumber(t *testing.T) {
	wanted := giveOne(t, site(vault.Temporary).open(t, "a"), "crm", secret("hunter2xyz"))
	eachStore(t, func(t *testing.T, s site) {
		store := s()
		defer store.Close()
		_, err := store.Put(t.Context(), vault.Change{Records: []vault.Record{{ID: uint64(wanted), Box: []byte("another value under another key")}}})
		expect.OK(t, err)
		n := giveOne(t, s.open(t, "a"), "crm", secret("hunter2xyz"))
		if n == wanted {
			t.Fatal("two values have one number")
		}
		later := s.open(t, "a")
		expect.Equal(t, n, giveOne(t, later, "crm", secret("hunter2xyz")))
		expect.Equal(t, "hunter2xyz", look(t, later, "crm", n))
	})
}

func TestAServerGetsItsOwnSpellingBack(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		v, name := s.open(t, "a"), vault.Value{Kind: placeholder.Name, Text: "张三"}
		escaped, plain := vault.Spelling{InJSON: true, Escaped: `\u5f20\u4e09`}, vault.Spelling{InJSON: true}
		given := func(server string, spelling vault.Spelling) (placeholder.Number, string) {
			n := expect.Must(give(t.Context(), v, server, spelling, name))[0]
			l := expect.Must(v.Look(t.Context(), server, []placeholder.Number{n}))
			expect.OK(t, l.Ask(t.Context(), []vault.Question{{Number: n}}))
			return n, l.Entry(n).Text + " " + l.Spelling(n)
		}
		usual := giveOne(t, v, "python", name)
		for _, c := range []struct {
			server   string
			spelling vault.Spelling
			want     string
			isUsual  bool
		}{
			{"python", escaped, `张三 \u5f20\u4e09`, true},
			{"node", plain, "张三 ", true},
			{"python", plain, "张三 ", false},
			{"python", escaped, `张三 \u5f20\u4e09`, true},
		} {
			n, got := given(c.server, c.spelling)
			expect.Equal(t, c.want, got)
			expect.Equal(t, c.isUsual, n == usual, c.server, c.want)
		}
	})
}

func TestRotation(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		old := giveOne(t, s.open(t, "a"), "crm", secret("hunter2xyz"))
		both, rotated := s.open(t, "ba"), s.open(t, "b")
		expect.Equal(t, "hunter2xyz, old key", look(t, both, "crm", old))
		expect.Equal(t, true, remembers(t, both, "x hunter2xyz"))
		expect.Equal(t, "unknown", look(t, rotated, "crm", old))
		expect.Equal(t, "hunter2xyz", look(t, rotated, "crm", giveOne(t, both, "crm", secret("hunter2xyz"))))

		want := vault.Status{Values: 2, OldKey: 1, ByKind: map[string]int{"secret": 2}, ByServer: map[string]int{"crm": 2}}
		expect.Equal(t, want, expect.Must(both.Status(t.Context())))
		expect.Equal(t, 1, expect.Must(rotated.Status(t.Context())).OtherKey)
	})
}

func TestErasingReachesRunningProcesses(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		running, operator := s.open(t, "a"), s.open(t, "a")
		gone, kept := giveOne(t, running, "crm", secret("hunter2xyz")), giveOne(t, running, "crm", secret("s3cond-one"))
		surname := giveOne(t, running, "crm", vault.Value{Kind: placeholder.Name, Text: "Neill"})
		expect.Equal(t, true, remembers(t, operator, "hunter2xyz"))

		expect.Equal(t, 2, expect.Must(operator.Forget(t.Context(), []string{"Hunter2xyz", "Ann O'Neill", "nobody"})))
		expect.Equal(t, "unknown", look(t, running, "crm", gone))
		expect.Equal(t, "unknown", look(t, running, "crm", surname))
		expect.Equal(t, "s3cond-one", look(t, running, "crm", kept))
		expect.Equal(t, false, remembers(t, running, "hunter2xyz"))
		expect.Equal(t, true, remembers(t, running, "s3cond-one"))

		giveOne(t, running, "crm", secret("s3cond-one"))
		expect.OK(t, operator.Clear(t.Context()))
		expect.Equal(t, 0, expect.Must(operator.Status(t.Context())).Values)
		// A process that had stored the value before must not rely on that.
		expect.Equal(t, "s3cond-one", look(t, operator, "crm", giveOne(t, running, "crm", secret("s3cond-one"))))
	})
}

func TestALargeReply(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		values := make([]vault.Value, 9000)
		for i := range values {
			values[i] = secret(fmt.Sprintf("password-%d", i))
		}
		numbers, reader := expect.Must(give(t.Context(), s.open(t, "a"), "crm", vault.Spelling{}, values...)), s.open(t, "a")
		l := expect.Must(reader.Look(t.Context(), "crm", numbers))
		for i, n := range numbers {
			if e := l.Entry(n); e == nil || e.Value != values[i] {
				t.Fatalf("value %d is lost", i)
			}
		}
		expect.Equal(t, true, remembers(t, reader, "password-0") && remembers(t, reader, "password-8999"))
	})
}

func TestAnAlteredRecordIsNotRestored(t *testing.T) {
	eachStore(t, func(t *testing.T, s site) {
		v, store := s.open(t, "a"), s()
		defer store.Close()
		one, other := giveOne(t, v, "crm", secret("hunter2xyz")), giveOne(t, v, "crm", secret("s3cond-one"))
		moved := expect.Must(store.Get(t.Context(), []uint64{uint64(one)}))[0]
		expect.OK(t, store.Replace(t.Context(), []vault.Record{{ID: uint64(other), Box: moved.Box}}))
		_, err := v.Look(t.Context(), "crm", []placeholder.Number{other})
		expect.Contains(t, fmt.Sprint(err), "damaged")
		expect.Equal(t, 1, expect.Must(v.Status(t.Context())).Damaged)
	})
}

func TestRedisThatIsFullOrDown(t *testing.T) {
	url, stop := redistest.Start(t, "--maxmemory", "1", "--requirepass", "pa55word")
	v := redisSite(strings.Replace(url, "//", "//:pa55word@", 1)).open(t, "a")
	_, err := give(t.Context(), v, "crm", vault.Spelling{}, secret("hunter2xyz"))
	expect.Equal(t, true, errors.Is(err, vault.ErrFull) && errors.Is(v.Check(t.Context()), vault.ErrFull))
	stop()
	_, err = v.Begin(t.Context(), "crm")
	for _, err := range []error{err, v.Check(t.Context())} {
		expect.Contains(t, fmt.Sprint(err), "the vault cannot be used: its Redis server failed")
		expect.Lacks(t, fmt.Sprint(err), "pa55word")
	}
}

func TestRedisThatRestartsEmptyIsFilledAgain(t *testing.T) {
	url, stop := redistest.Start(t)
	v := redisSite(url).open(t, "a")
	n := giveOne(t, v, "crm", secret("hunter2xyz"))
	stop()
	port := url[strings.LastIndex(url, ":")+1:]
	redistest.StartOn(t, "127.0.0.1:"+port)
	expect.Equal(t, "unknown", look(t, v, "crm", n))
	expect.Equal(t, "hunter2xyz", look(t, v, "crm", giveOne(t, v, "crm", secret("hunter2xyz"))))
}
