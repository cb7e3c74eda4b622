package mcp

import (
	"cmp"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// InternalError is JSON-RPC's code for a failure that is not the client's fault. Refusals use it, because
// MCP has retired the codes from -32000, and its Python client takes that one for a closed connection.
const InternalError = -32603

// NewRequest puts JSON-RPC around params. An id or a method that is empty is left out.
// If params is not JSON, it is left out too, and the error says so.
func NewRequest(id, method string, params []byte) (request []byte, err error) {
	request = []byte(`{"jsonrpc":"2.0"`)
	if id != "" {
		request = jsonscan.AppendQuoted(append(request, `,"id":`...), id)
	}
	if method != "" {
		request = jsonscan.AppendQuoted(append(request, `,"method":`...), method)
	}
	if len(params) == 0 {
		return append(request, '}'), nil
	}
	if err := jsonscan.Validate(jsonscan.View(params), MaxDepth); err != nil {
		return append(request, '}'), FaultOf(err, ErrRequest)
	}
	return slices.Concat(request, []byte(`,"params":`), params, []byte("}")), nil
}

// NewResponse puts JSON-RPC around value, as its member "result" or "error".
func NewResponse(id, member string, value []byte) ([]byte, error) {
	if err := jsonscan.Validate(jsonscan.View(value), MaxDepth); err != nil {
		return nil, FaultOf(err, ErrResponse)
	}
	return appendResponse(make([]byte, 0, len(value)+80), string(jsonscan.AppendQuoted(nil, id)), member, value), nil
}

func appendResponse(dst []byte, rawID, member string, value []byte) []byte {
	dst = append(dst, `{"jsonrpc":"2.0","id":`+rawID+`,"`+member+`":`...)
	return append(append(dst, value...), '}')
}

// NamedParams returns the params that call a tool or get a prompt. arguments may be nil.
func NamedParams(name string, arguments []byte) []byte {
	return append(jsonscan.AppendQuoted([]byte(`{"name":`), name), `,"arguments":`+cmp.Or(string(arguments), "{}")+"}"...)
}

// Member returns the value of a valid object's member, or nil.
func Member(object []byte, name string) (value []byte) {
	text := jsonscan.View(object)
	if start := jsonscan.Space(text, 0); jsonscan.At(text, start) == '{' {
		jsonscan.Ends(nil).Children(text, start, 2*MaxDepth, func(c jsonscan.Child) {
			if jsonscan.Unquote(c.Name) == name {
				value = object[c.Start:c.End:c.End]
			}
		})
	}
	return value
}

// MethodOf returns the method of a valid message, or "".
func MethodOf(message []byte) string {
	method, _ := ScalarText(string(Member(message, "method")))
	return method
}
