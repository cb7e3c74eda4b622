package stall_test

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcphook/mcphook/internal/serve/stall"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestAnUnreadPipeCostsOneWaitAndLosesOnlyWhatCameMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		out, began := stall.Dropping(writer), time.Now()
		for _, text := range []string{"waits ", "lost ", "lost "} {
			_, err := io.WriteString(out, text)
			expect.Equal(t, true, errors.Is(err, stall.Err))
		}
		expect.Equal(t, 2*time.Second, time.Since(began))

		read := make(chan string)
		go func() { read <- string(expect.Must(io.ReadAll(reader))) }()
		synctest.Wait()
		expect.Must(io.WriteString(out, "again"))
		expect.OK(t, writer.Close())
		expect.Equal(t, "waits again", <-read)
	})
}
