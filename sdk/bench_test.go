package sdk_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

const order = `{"order_id":"ORDER-1001","customer_name":"张三","phone":"13812345678","email":"zhangsan@example.com",` +
	`"shipping_address":"浙江省杭州市西湖区文三路 100 号","status":"PAID","amount":259.8,"items":[` +
	`{"sku":"SKU-AX100","name":"人体工学鼠标","quantity":1,"price":129.9},{"sku":"SKU-KB200","name":"机械键盘键帽","quantity":1,"price":129.9}]}`

func orders(n int) []byte {
	data := `{"orders":[` + strings.Repeat(order+",", n-1) + order + `]}`
	text, _ := json.Marshal(data)
	h := headers{"Content-Type": "application/json", "Mcp-Session-Id": "12a895db-fc14-43b9-baeb-f8ca7f5437d0"}
	return post(response(`{"content":[{"type":"text","text":`+string(text)+`}],"structuredContent":`+data+`}`)).asking(h).with(200, h).bytes()
}

// discard is a ResponseWriter that costs nothing.
type discard struct{ header http.Header }

func (d discard) Header() http.Header            { return d.header }
func (discard) Write(b []byte) (int, error)      { return len(b), nil }
func (discard) WriteHeader(int)                  {}
func (discard) SetReadDeadline(time.Time) error  { return nil }
func (discard) SetWriteDeadline(time.Time) error { return nil }

// BenchmarkHandler measures from payload to reply. "masked" less "read" is what rules and edits cost.
func BenchmarkHandler(b *testing.B) {
	rules := maskers.MustCompile(
		maskers.Rule{Path: "$..phone", With: maskers.Phone}, maskers.Rule{Path: "$..email", With: maskers.Email},
		maskers.Rule{Path: "$..customer_name", With: maskers.Name}, maskers.Rule{Path: "$..shipping_address", With: maskers.Address},
	)
	audit := sdk.Hook{PostCallTool: func(_ context.Context, e *sdk.PostCallTool) error {
		return e.AddField("audit_id", maskers.AuditID(e.Body()))
	}}
	for _, size := range []struct {
		name   string
		orders int
	}{{"1KB", 1}, {"1MB", 1300}} {
		raw := orders(size.orders)
		for _, c := range []struct {
			name  string
			hooks []sdk.Hook
		}{{"read", nil}, {"masked", []sdk.Hook{rewriting(rules)}}, {"audited", []sdk.Hook{rewriting(rules), audit}}} {
			b.Run(size.name+"/"+c.name, func(b *testing.B) {
				handler, body, w := newHandler(b, sdk.Options{}, c.hooks...), bytes.NewReader(raw), discard{http.Header{}}
				r := hookRequest(raw)
				r.Body = io.NopCloser(body)
				b.SetBytes(int64(len(raw)))
				b.ReportAllocs()
				for b.Loop() {
					body.Reset(raw)
					handler.ServeHTTP(w, r)
				}
			})
		}
	}
}
