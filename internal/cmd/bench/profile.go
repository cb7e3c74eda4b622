package main

import (
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"os"
	"runtime/pprof"
	"time"

	"github.com/mcphook/mcphook/sdk/rules"
	"github.com/mcphook/mcphook/sdk/service"
)

// writeProfile writes the CPU profile of a service in this process, which spends as long on each kind of text, and longer on JSON.
func writeProfile(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	loads := texts(1e6)
	for range 4 {
		loads = append(loads, orders("100 KB", 100e3), orders("1 MB", 1e6))
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		for i := 0; i < len(loads) && err == nil; i++ {
			err = exercise(loads[i], time.Second)
		}
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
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
		err = s.call(w.payload, io.Discard)
	}
	return err
}
