package reveal

import (
	"errors"
	"log/slog"
	"os"
	"os/user"
	"strconv"
	"time"

	"github.com/mcphook/mcphook/internal/audit"
	"github.com/mcphook/mcphook/sdk"
)

// Record appends a line to the audit log at path, which says who revealed how many values.
// A service may be appending to the same file.
func Record(path string, restored int) error {
	log, err := audit.Open(path, 0, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	line := audit.Line{Time: time.Now().UTC(), Event: "REVEAL", Outcome: "revealed", User: userName(), Record: sdk.Record{Restored: restored}}
	return errors.Join(log.Write(&line), log.Close())
}

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "uid " + strconv.Itoa(os.Getuid()) // a container's user often has no name
}
