package main

import (
	"bytes"
	"context"
	"io"
	"net/http/httptest"
	"os"
	"runtime/pprof"
	"time"

	"github.com/google/pprof/profile"

	"github.com/mcphook/mcphook/sdk/rules"
	"github.com/mcphook/mcphook/sdk/service"
)

// writeProfile writes the CPU profile of a service in this process, which spends as long on each kind of text, and longer on JSON.
// A short profile would miss most of the small calls that the compiler should inline.
func writeProfile(path string) error {
	loads := texts(1e6)
	loads = append(loads, loads[0].withNewValues(), orders("1 MB", 1e6).withNewValues())
	for range 3 {
		loads = append(loads, orders("100 KB", 100e3), orders("1 MB", 1e6))
	}
	var samples bytes.Buffer
	err := pprof.StartCPUProfile(&samples)
	for i := 0; i < len(loads) && err == nil; i++ {
		err = exercise(loads[i], 10*time.Second)
	}
	if pprof.StopCPUProfile(); err != nil {
		return err
	}
	portable, err := withoutPaths(&samples)
	if err != nil {
		return err
	}
	return os.WriteFile(path, portable, 0o644)
}

// withoutPaths returns a profile with only functions and lines, which is all that the compiler reads. It can then be committed.
func withoutPaths(samples io.Reader) ([]byte, error) {
	p, err := profile.Parse(samples)
	if err != nil {
		return nil, err
	}
	p.Mapping = nil
	for _, l := range p.Location {
		l.Mapping, l.Address = nil, 0
	}
	for _, f := range p.Function {
		f.Filename = ""
	}
	var out bytes.Buffer
	err = p.Compact().Write(&out)
	return out.Bytes(), err
}

func exercise(w workload, length time.Duration) error {
	builtin, err := rules.Load(context.Background(), "", rules.Options{})
	if err != nil {
		return err
	}
	hook, err := service.New(service.Options{Rules: builtin, AuditWriter: io.Discard})
	if err != nil {
		return err
	}
	listener := httptest.NewServer(hook)
	defer listener.Close()
	s := server{name: "built-in", url: listener.URL + "/hook"}
	for end := time.Now().Add(length); err == nil && time.Now().Before(end); {
		err = s.call(w.next(), io.Discard)
	}
	return err
}
