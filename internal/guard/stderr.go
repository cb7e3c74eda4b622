package guard

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"
)

// maxLogBytes limits a line of the server's standard error.
const maxLogBytes = 1 << 20

// copyLog masks the server's standard error. Lines that arrive together are masked together, so that a
// table is seen whole, and the lines of a private key wait for its end.
func (r *relay) copyLog(ctx context.Context, out io.Writer, in io.Reader) {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, readBytes), maxLogBytes)
	skipping := false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.LastIndexByte(data, '\n') + 1
		ready := beforeOpenKey(data[:end])
		switch {
		case skipping && end > 0:
			skipping = false
			first := bytes.IndexByte(data, '\n') + 1
			return end, data[first:end], nil
		case skipping:
			return len(data), nil, nil
		case atEOF && len(data) > 0:
			return len(data), data, nil
		case ready > 0:
			return ready, data[:ready], nil
		case len(data) == maxLogBytes:
			r.options.Log.Warn("withheld a line of the server's standard error that is longer than 1 MiB")
			skipping = true
			return len(data), nil, nil
		}
		return 0, nil, nil
	})
	for lines.Scan() {
		text, ended := strings.CutSuffix(lines.Text(), "\n")
		masked, ok := r.maskText(ctx, "STDERR", text)
		if ended {
			masked += "\n"
		}
		if ok {
			_, _ = io.WriteString(out, masked) // the server's log is lost if nobody reads it, and the server carries on
		}
	}
}

// openKey matches a PEM private key whose last line is still to come. A log may put a time or a level before each line.
var openKey = regexp.MustCompile(`^-----BEGIN [A-Z ]*PRIVATE KEY-----\r?\n(?:(?:.* )?[A-Za-z\d+/]{16,}=*\r?\n)*(?:[A-Za-z\d+/]+=*\r?\n)?$`)

// beforeOpenKey returns how much of these whole lines comes before a private key that has not ended.
func beforeOpenKey(lines []byte) int {
	const longestKey = 16 << 10
	start := bytes.LastIndex(lines, []byte("-----BEGIN "))
	if start < 0 || len(lines)-start > longestKey || !openKey.Match(lines[start:]) {
		return len(lines)
	}
	return bytes.LastIndexByte(lines[:start], '\n') + 1
}
