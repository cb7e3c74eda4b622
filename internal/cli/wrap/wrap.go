// Package wrap puts the guard before the stdio servers in an MCP client's configuration, and takes it out.
//
// The server's own command moves into the guard's arguments byte for byte. So Unwrap needs nothing
// but the file, and whatever else was edited in the meantime stays.
package wrap

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Outcome is what became of one server or, from Inspect, how it stands.
type Outcome string

// The outcomes.
const (
	Wrapped   Outcome = "wrapped"
	Updated   Outcome = "updated" // it was wrapped with other flags, or by another copy of the program
	Unwrapped Outcome = "unwrapped"
	Unchanged Outcome = "unchanged"
	Skipped   Outcome = "skipped"

	Guarded   Outcome = "guarded"
	Unguarded Outcome = "unguarded"
)

// Change describes one server.
type Change struct {
	Server  string
	Project string // for a file that lists servers by project
	Outcome Outcome
	Reason  error // why it was skipped, or is unguarded
	// Before and After are the command line as far as the server's program. The arguments that
	// follow never change, and often hold passwords.
	Before, After []string
}

var (
	errEmpty     = errors.New("the file is empty")
	errNoServers = errors.New(`the file lists no MCP servers, under "mcpServers", "servers" or another name that wrap knows`)
	errShadow    = errors.New("its guard has --shadow, and masks nothing")
)

// Wrap returns the configuration with each stdio server behind the guard.
func (g Guard) Wrap(f *File) ([]byte, []Change, error) {
	data, changes, err := rewrite(f, func(d *document, s server) Change {
		l, err := s.launch()
		switch err = cmp.Or(err, g.obstacle(s)); {
		case err != nil:
			return Change{Outcome: Skipped, Reason: err}
		case g.wrote(l):
			return d.update(l, g.Program, append(g.modeFlags(s.name), withoutModeFlags(l.flags())...))
		case g.startedBy(l):
			return Change{Outcome: Skipped, Reason: errOwnGuard}
		case isCommandLine(l.program.value.text):
			return Change{Outcome: Skipped, Reason: errCommandLine}
		}
		return d.wrap(l, g.Program, append(g.modeFlags(s.name), g.serverFlags(s.name)...))
	})
	return data, changes, cmp.Or(err, g.checkNames(changes))
}

// checkNames finds a flag for a server that did not get it, as after a slip in its name.
func (g Guard) checkNames(changes []Change) error {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(g.Restore)), slices.Sorted(maps.Keys(g.Media))) {
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.Server == name && c.Outcome != Skipped }) {
			return fmt.Errorf("the file has no server %q that can be wrapped", name)
		}
	}
	return nil
}

// Unwrap returns the configuration without the guards that Wrap put in.
func (g Guard) Unwrap(f *File) ([]byte, []Change, error) {
	return rewrite(f, func(d *document, s server) Change {
		switch l, _ := s.launch(); { // an entry that cannot be read has no arguments, and so no guard
		case g.wrote(l):
			return d.unwrap(l)
		case g.startedBy(l):
			return Change{Outcome: Skipped, Reason: errOwnGuard}
		}
		return Change{Outcome: Unchanged}
	})
}

// Inspect says which of a configuration's servers are guarded. A file with no servers is no error.
func (g Guard) Inspect(f *File) ([]Change, error) {
	_, changes, err := rewrite(f, func(_ *document, s server) Change {
		l, err := s.launch()
		switch err = cmp.Or(err, g.obstacle(s)); {
		case err != nil || !g.startedBy(l):
			return Change{Outcome: Unguarded, Reason: err}
		case l.hasFlag("--shadow"):
			return Change{Outcome: Unguarded, Reason: errShadow}
		}
		return Change{Outcome: Guarded}
	})
	if errors.Is(err, errNoServers) || errors.Is(err, errEmpty) {
		return nil, nil
	}
	return changes, err
}

func rewrite(f *File, change func(*document, server) Change) ([]byte, []Change, error) {
	d, err := parse(f.name, f.Data)
	if err != nil {
		return nil, nil, err
	}
	var changes []Change
	for _, s := range d.servers() {
		c := change(d, s)
		c.Server, c.Project = s.name, s.project
		changes = append(changes, c)
	}
	if changes == nil {
		return nil, nil, errNoServers
	}
	return d.edited(), changes, nil
}

// A server with no "args" and one with an empty list have the same command line once wrapped. To
// tell unwrap that the member was added, wrap writes two spaces before the server's program. If a
// client reformats the file they are lost, and unwrap leaves an empty list, which means the same.
const (
	gapInOwnList   = ", "
	gapInAddedList = ",  "
)

func (d *document) wrap(l launch, guard string, flags []string) Change {
	program, words := l.program.value, slices.Concat([]string{"guard"}, flags, []string{"--"})
	arguments := func(gap string) string { return quote(words...) + gap + d.source(program) }
	switch {
	case l.first > 0:
		d.set(program, quote(guard)+", "+arguments(gapInOwnList))
	case l.list.value == nil:
		d.set(program, quote(guard)+d.sibling(l.program, "args")+"["+arguments(gapInAddedList)+"]")
	default:
		d.set(program, quote(guard))
		d.prepend(l.list.value, arguments(gapInOwnList))
	}
	return Change{Outcome: Wrapped, Before: []string{program.text}, After: commandLine(guard, flags, program.text)}
}

func (d *document) update(l launch, guard string, flags []string) Change {
	old := l.flags()
	program := l.args[len(old)+2]
	before, after := commandLine(l.program.value.text, old, program), commandLine(guard, flags, program)
	if slices.Equal(before, after) {
		return Change{Outcome: Unchanged}
	}
	d.set(l.program.value, quote(guard))
	last := l.first + len(old)
	d.remove(l.list.value, l.first+1, last)
	d.set(l.list.value.elements[last], quote(flags...))
	return Change{Outcome: Updated, Before: before, After: after}
}

func (d *document) unwrap(l launch) Change {
	guard, list, at := l.program.value, l.list.value, l.first+len(l.flags())+2
	program := list.elements[at]
	switch {
	case l.first > 0:
		d.remove(list, 0, at)
	case d.listWasAdded(l, at):
		d.replace(guard.start, list.end, d.source(program))
	default:
		d.set(guard, d.source(program))
		d.remove(list, 0, at+1)
	}
	return Change{Outcome: Unwrapped, Before: commandLine(guard.text, l.flags(), program.text), After: []string{program.text}}
}

// listWasAdded reports whether wrap added the "args" member, and the user has since put no
// argument, member or comment where it would be deleted too. The server's program is element at.
func (d *document) listWasAdded(l launch, at int) bool {
	guard, list := l.program.value, l.list.value
	isMarked := at == len(list.elements)-1 && strings.HasSuffix(d.text[:list.elements[at].start], gapInAddedList)
	if !isMarked || l.list.keyStart < guard.end {
		return false
	}
	onlyPunctuation := func(start, end int) bool { return strings.Trim(d.text[start:end], whitespace+",:=[]") == "" }
	done := l.list.keyEnd
	for _, v := range list.elements {
		if !onlyPunctuation(done, v.start) {
			return false
		}
		done = v.end
	}
	return onlyPunctuation(done, list.end) && onlyPunctuation(guard.end, l.list.keyStart)
}

func commandLine(guard string, flags []string, program string) []string {
	return slices.Concat([]string{guard, "guard"}, flags, []string{"--", program})
}
