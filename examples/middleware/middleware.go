package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/mcphook/mcphook/sdk"
)

// hooks runs the core around each request for the server's data. What the server sends unasked,
// such as its log messages, does not come this way.
func hooks(core *sdk.Core) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if family, _, _ := strings.Cut(method, "/"); !slices.Contains([]string{"tools", "resources", "prompts", "completion"}, family) {
				return next(ctx, method, request)
			}
			params, err := json.Marshal(request.GetParams())
			if err != nil {
				return nil, err
			}
			call := sdk.Call{Method: method, Params: params}
			if extra := request.GetExtra(); extra != nil {
				call.Header = extra.Header
			}
			result, err := core.Call(ctx, call, func(ctx context.Context, sent sdk.Call) (json.RawMessage, error) {
				if !bytes.Equal(sent.Params, params) {
					reflect.ValueOf(request.GetParams()).Elem().SetZero() // or what a rule dropped would stay
					if err := json.Unmarshal(sent.Params, request.GetParams()); err != nil {
						return nil, err
					}
				}
				return encode(next(ctx, method, request))
			})
			if failure, failed := errors.AsType[*sdk.RPCError](err); failed {
				return nil, (*jsonrpc.Error)(failure)
			}
			return &rawResult{raw: result}, nil
		}
	}
}

func encode(result mcp.Result, err error) (json.RawMessage, error) {
	if failure, hasCode := errors.AsType[*jsonrpc.Error](err); hasCode {
		return nil, &sdk.RPCError{Code: failure.Code, Message: err.Error(), Data: failure.Data}
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// A rawResult is sent as it is. Decoding it into the SDK's types would round large numbers.
type rawResult struct {
	mcp.ResultBase
	raw json.RawMessage
}

// MarshalJSON adds the resultType that revision 2026-07-28 asks for. The SDK sets Meta only in that revision.
func (r *rawResult) MarshalJSON() ([]byte, error) {
	if r.Meta == nil || gjson.GetBytes(r.raw, "resultType").Exists() {
		return r.raw, nil
	}
	return sjson.SetBytes(r.raw, "resultType", "complete")
}
