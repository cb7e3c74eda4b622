package main

import (
	"errors"
	"fmt"
	"strconv"
)

// calls compares whole calls over HTTP with the conventional hook's.
func (c cli) calls(hooks commands) error {
	names, all := []string{"conventional", "four paths", "built-in"}, [][]string{hooks.conventional, hooks.withRules("paths.yaml"), hooks.builtin}
	if other := hooks.other; other != nil {
		names, all = append(names, "four paths, other", "built-in, other"), append(all, other.withRules("paths.yaml"), other.builtin)
	}
	var servers []*server
	for i, command := range all {
		s, err := start(names[i], command...)
		if err != nil {
			return err
		}
		defer s.stop()
		servers = append(servers, s)
	}
	loads := []workload{orders("1 order", 0), orders("100 KB", 100e3), orders("1 MB", 1e6), orders("1 MB", 1e6).withNewValues()}
	header("Callers", "Body", "Hook", "CPU a call, ms", "Speed-up", "p50, ms", "p99, ms")
	for _, callers := range c.Callers {
		for _, w := range loads {
			var trials []*trial
			for _, s := range servers {
				trials = append(trials, &trial{server: s, workload: w})
			}
			if err := interleave(trials, schedule{c.Rounds, c.Round, callers}); err != nil {
				return err
			}
			for _, t := range trials {
				row(strconv.Itoa(callers), w.name, t.server.name, milliseconds(t.perCall()), times(t.speed()/trials[0].speed()),
					milliseconds(percentile(t.latencies, 50)), milliseconds(percentile(t.latencies, 99)))
			}
		}
	}
	least, floorErr := floor(loads[2].body)
	cold, err := coldStart(hooks.builtin, loads[0])
	header("From the same run", "ms")
	row("The floor for 1 MB: Base64 decode, SHA-256 and Base64 encode alone", milliseconds(least))
	row("Process start to first reply, median of 21, built-in rules", milliseconds(cold))
	return errors.Join(floorErr, err)
}

// A textColumn is one hook on each kind of text, at one size.
type textColumn struct {
	command []string
	size    int
	isNew   bool
	trials  []*trial
}

// texts compares the built-in rules on each kind of text with the conventional hook on orders, byte for byte.
func (c cli) texts(hooks commands) error {
	conventional, err := start("conventional", hooks.conventional...)
	if err != nil {
		return err
	}
	defer conventional.stop()
	baseline := &trial{server: conventional, workload: orders("1 MB of orders, by the conventional hook", 1e6)}
	headings := []string{"Text", "Speed-up", "MB/s at 1 MB", "at 10 MB", "at 1 MB of new values"}
	columns := []*textColumn{{command: hooks.builtin, size: 1e6}, {command: hooks.builtin, size: 10e6}, {command: hooks.builtin, size: 1e6, isNew: true}}
	if hooks.other != nil {
		headings, columns = append(headings, "Other, at 1 MB"), append(columns, &textColumn{command: hooks.other.builtin, size: 1e6})
	}
	// The baseline comes up before each kind of text, so that it shares their moments.
	var trials []*trial
	for n := range texts(0) {
		trials = append(trials, baseline)
		for _, column := range columns {
			// Each has a process of its own, which has not remembered another text's values.
			s, err := start("built-in", column.command...)
			if err != nil {
				return err
			}
			defer s.stop()
			column.trials = append(column.trials, &trial{server: s, workload: textAt(n, column.size)})
			column.trials[n].isNew = column.isNew
			trials = append(trials, column.trials[n])
		}
	}
	if err := interleave(trials, schedule{c.Rounds, c.Round / 2, 1}); err != nil {
		return err
	}
	var presidio []float64
	if c.Presidio != "" {
		if presidio, err = presidioSpeeds(c.Presidio); err != nil {
			return err
		}
		headings = append(headings, "Presidio, MB/s")
	}
	header(headings...)
	row(baseline.name, times(1), megabytes(baseline.speed()))
	for n, first := range columns[0].trials {
		cells := []string{first.name, times(first.speed() / baseline.speed())}
		for _, column := range columns {
			cells = append(cells, megabytes(column.trials[n].speed()))
		}
		if presidio != nil {
			cells = append(cells, fmt.Sprintf("%.3f", presidio[n]/1e6))
		}
		row(cells...)
	}
	return nil
}
