package service

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/mcphook/mcphook/sdk"
)

// No label takes its value from a client, so the number of series is bounded by the rules file.
type metrics struct {
	handler                http.Handler
	calls, reloads         *prometheus.CounterVec
	hits, namedHits, found *prometheus.CounterVec
	latency                *prometheus.HistogramVec
	unauthorized           prometheus.Counter
	restored, oldKey       prometheus.Counter
}

func newMetrics(bytesInFlight func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "mcphook_bytes_in_flight", Help: "Payload bytes being worked on."},
		func() float64 { return float64(bytesInFlight()) })
	m := &metrics{
		handler:      promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		calls:        counter("mcphook_calls_total", "Hook calls.", "event", "outcome"),
		hits:         counter("mcphook_rule_hits_total", "Values that a rule selected, or times that a block acted.", "rule"),
		namedHits:    counter("mcphook_named_rule_hits_total", "The same, for the rules that have a name.", "name"),
		found:        counter("mcphook_found_total", "Values that were masked or refused, by their kind.", "kind"),
		reloads:      counter("mcphook_reloads_total", "Attempts to reload the rules file.", "result"),
		unauthorized: counter("mcphook_unauthorized_total", "Hook calls without a valid token.").WithLabelValues(),
		restored:     counter("mcphook_restored_total", "Placeholders and tokens that were turned back.").WithLabelValues(),
		oldKey:       counter("mcphook_old_key_total", "Those of them that took a key other than the newest.").WithLabelValues(),
		latency: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "mcphook_call_duration_seconds", Help: "Time from a call's arrival until its reply was ready.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 3, 11),
		}, []string{"event"}),
	}
	m.reloads.WithLabelValues("ok")
	m.reloads.WithLabelValues("failed")
	return m
}

// declareRules starts every rule at zero, so that one that never fires shows. Rules are known by
// line, so counts from another version of the file would mislead. Those by name carry on.
func (m *metrics) declareRules(rules []sdk.Hit) {
	m.hits.Reset()
	m.countHits(rules)
}

func (m *metrics) countHits(hits []sdk.Hit) {
	for _, hit := range hits {
		add(m.hits, hit.Rule, hit.Count)
		if hit.Name != "" {
			add(m.namedHits, hit.Name, hit.Count)
		}
	}
}

func (m *metrics) count(r sdk.Report, record *sdk.Record) {
	event := cmp.Or(r.Event, "unknown")
	m.calls.WithLabelValues(event, string(r.Outcome)).Inc()
	m.latency.WithLabelValues(event).Observe(r.Duration.Seconds())
	m.countHits(record.Hits)
	m.restored.Add(float64(max(record.Restored, 0)))
	m.oldKey.Add(float64(max(record.OldKey, 0)))
	for _, finding := range record.Found {
		add(m.found, finding.Kind, finding.Count)
	}
}

// add takes what a hook of the user's own noted too, and Prometheus panics on bad text or a negative count.
func add(counters *prometheus.CounterVec, label string, count int) {
	counters.WithLabelValues(strings.ToValidUTF8(label, "?")).Add(float64(max(count, 0)))
}
