package service

import (
	"encoding/json"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/sdk"
)

// AuditLog writes a line of JSON for each call. It does not buffer, because Function Compute
// freezes an instance as soon as it has replied.
type AuditLog struct {
	path string // empty if out is not ours to reopen

	mu   sync.Mutex
	out  io.Writer
	torn bool // the last line was written in part
}

// NewAuditLog writes to out.
func NewAuditLog(out io.Writer) *AuditLog { return &AuditLog{out: out} }

// OpenAuditLog appends to the file at path.
func OpenAuditLog(path string) (*AuditLog, error) {
	l := &AuditLog{path: path}
	return l, l.Reopen()
}

// Reopen starts on whatever file is now at the log's path. If it fails, the old one stays in use.
func (l *AuditLog) Reopen() error {
	if l.path == "" {
		return nil
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	old, _ := l.out.(io.Closer)
	if l.out = file; old == nil {
		return nil
	}
	return old.Close()
}

func (l *AuditLog) write(line auditLine) error {
	data, err := json.Marshal(&line)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.torn {
		data = append([]byte{'\n'}, data...)
	}
	n, err := l.out.Write(append(data, '\n'))
	if n > 0 {
		l.torn = err != nil
	}
	return err
}

// An auditLine is a stored format: members may be added, but never renamed or removed.
type auditLine struct {
	Time       time.Time      `json:"time"`
	AuditID    string         `json:"audit_id,omitempty"`
	Event      string         `json:"event"`
	Server     string         `json:"server"`
	Tool       string         `json:"tool,omitempty"`
	Outcome    sdk.Outcome    `json:"outcome"`
	Reason     string         `json:"reason,omitempty"`
	Shadow     bool           `json:"shadow,omitempty"`
	Hits       map[string]int `json:"hits,omitempty"`
	BytesIn    int            `json:"bytes_in"`
	BytesOut   int            `json:"bytes_out"`
	DurationMS float64        `json:"duration_ms"`
}

func newAuditLine(r sdk.Report, record *policy.Record, shadow bool) auditLine {
	hits := make(map[string]int, len(record.Hits))
	for _, hit := range record.Hits {
		hits[hit.Source.String()] += hit.Count
	}
	return auditLine{
		Time: time.Now().UTC(), AuditID: record.AuditID, Event: r.Event, Server: bounded(r.Server), Tool: bounded(r.Tool),
		Outcome: r.Outcome, Reason: r.Reason, Shadow: shadow, Hits: hits,
		BytesIn: r.BytesIn, BytesOut: r.BytesOut, DurationMS: float64(r.Duration.Microseconds()) / 1000,
	}
}

// bounded keeps a client from filling the log through a name. MCP's own limit on tool names is 128.
func bounded(name string) string {
	if len(name) > 128 {
		return "(too long)"
	}
	return name
}
