// Package mcp reads and edits MCP's JSON-RPC messages, whatever carries them.
//
// [ParseRequests] reads what a client sends, and [ParseOutput] what a server sends. The table in
// methods.go says where data lives in each of the server's messages. [Output.Pieces] follows it to
// collect that data, and puts the rewritten pieces back with every other byte in place.
package mcp

// The methods that have events of their own.
const (
	CallTool  = "tools/call"
	ListTools = "tools/list"
)

// Complete is the method that asks for the values an argument might have.
const Complete = "completion/complete"

// IsHandshake reports whether the result of method is where a server describes itself.
func IsHandshake(method string) bool { return method == "initialize" || method == "server/discover" }

const (
	// MaxDepth is the deepest nesting that any limit may allow. It is what encoding/json accepts,
	// and takes a few megabytes of stack.
	MaxDepth = 10_000
	// MaxBytes is the largest message that any limit may allow, and the most that is read of one in order to refuse it.
	MaxBytes = 1 << 30
	// MaxNodes keeps one message's trees to about 64 MB. It allows some 170,000 content blocks.
	MaxNodes = 1 << 19
	// MaxBatch bounds the callbacks for one message, each of which may read the whole body.
	MaxBatch = 1000

	bom       = "\uFEFF"
	jsonSpace = " \t\r\n"
)
