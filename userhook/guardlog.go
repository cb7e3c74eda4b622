package main

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
	"github.com/mcphook/mcphook/internal/cli/wrap"
	"github.com/mcphook/mcphook/sdk/service"
)

// desktopAuditBytes bounds a log that nobody rotates. It holds some 80,000 lines.
const desktopAuditBytes = 32 << 20

// chooseAuditLog says where the guard's audit log goes, and how large it may grow.
func (c *guardCommand) chooseAuditLog(options *service.Options) error {
	isStdio := c.Upstream == ""
	if c.MaxAuditBytes != nil {
		options.MaxAuditBytes = *c.MaxAuditBytes
	} else if isStdio {
		options.MaxAuditBytes = desktopAuditBytes
	}
	switch {
	case c.AuditLog == "-":
		options.AuditWriter = os.Stderr
	case c.AuditLog != "":
		// The folder that wrap names does not exist at first, and may be deleted to start a new survey.
		if err := os.MkdirAll(filepath.Dir(c.AuditLog), 0o700); err != nil {
			return fmt.Errorf("--audit-log: %w", err)
		}
		options.AuditLog = c.AuditLog
	case isStdio: // a client may never read standard error, and calls are refused while the log is blocked
		path, err := createOwnLog(c.Server)
		if options.AuditLog = path; err != nil {
			slog.Warn("cannot keep an audit file, so the audit log goes to standard error; set --audit-log", "error", err)
			options.AuditWriter = os.Stderr
		}
	}
	return nil
}

// createOwnLog makes sure that the file which wrap would name for the server can be written, and returns its path.
func createOwnLog(server string) (string, error) {
	folder, err := keyfile.Folder()
	if err != nil {
		return "", err
	}
	path := wrap.LogPath(folder, server)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return "", err
	}
	return path, file.Close()
}
