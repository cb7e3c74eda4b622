// Package sdk builds hooks for Alibaba Cloud AgentRun's MCP proxy.
//
// Fill in a [Hook] with a callback for each event of interest, and serve the
// [Handler] that [NewHandler] returns. A callback edits its event and returns
// an error; the handler works out the reply, and sends back only what changed.
// To mask tool output, call [PostCallTool.Rewrite] with a rule set from package
// maskers. To test a hook, use package hooktest.
//
// # Failing closed
//
// The proxy takes an empty reply to mean "deliver the original". So when a body
// cannot be read, is ambiguous or passes a limit, when a stream has no result,
// and when a callback fails or panics, the handler replies with a refusal that
// the MCP client can read. A refusal holds nothing from the payload but the
// request's id, and no text from a hook but that of [Deny].
//
// # Memory
//
// The byte slices that an event hands out are views of the payload. They stay
// valid after the callback returns, but must not be written to: a call whose
// payload was changed in place is refused.
package sdk
