package sdk

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcphook/mcphook/internal/mcp"
)

// Rewriter changes tool data, as a rule set from package maskers does.
type Rewriter interface {
	// Rewrite gets all the pieces of one reply, each a JSON value as written on the wire, and
	// returns as many. It must not write to a piece: it returns a new slice for one that it
	// changes, and the same slice for one that it does not.
	//
	// A piece that stands for text must come back as a string, and one made of an object's
	// members as an object. Either may come back as null, which empties it. Anything else,
	// and invalid JSON, refuses the call.
	Rewrite(ctx context.Context, docs [][]byte) ([][]byte, error)
}

// A choosing rewriter, as a rules file's is, wants to know which pieces hold values that the client is to send back.
type choosing interface {
	WithChoices(positions []int) Rewriter
}

// rewriteOutput passes the data of the server's message through rewriter.
func (e event) rewriteOutput(ctx context.Context, rewriter Rewriter) error {
	r := e.run
	pieces, err := e.readablePieces(ctx, rewriter)
	if err != nil {
		return r.fail(err)
	}
	if r.core.Sealer != nil {
		pieces.Seal = r.core.Sealer.Seal
	}
	if chooser, is := rewriter.(choosing); is && pieces.Choices != nil {
		rewriter = chooser.WithChoices(pieces.Choices)
	}
	defer e.explainWithheld(pieces.Media)
	defer pieces.ReplaceBlobCopies()
	return r.rewrite(ctx, rewriter, pieces.Docs, pieces.Replace)
}

func (e event) rewriteArguments(ctx context.Context, rewriter Rewriter) error {
	parser := &e.run.parser
	return e.run.rewrite(ctx, rewriter, [][]byte{e.request.ArgumentBytes()}, func(_ int, doc []byte, _ bool) error {
		arguments, err := mcp.ParseObject(parser, doc)
		if err != nil {
			return err
		}
		if e.request.Params.Kind() != '{' {
			return mcp.ErrRequest
		}
		return parser.Open(e.request.Params.Put("arguments", arguments.Bytes()))
	})
}

func (e event) rewriteAnswers(ctx context.Context, rewriter Rewriter) error {
	pieces, err := e.request.Answers(&e.run.parser)
	if err != nil {
		return e.run.fail(mcp.FaultOf(err, mcp.ErrRequest))
	}
	return e.run.rewrite(ctx, rewriter, pieces.Docs, pieces.Replace)
}

// fail makes sure that the call is refused, whatever the hook does with err.
func (r *run) fail(err error) error {
	r.failure = cmp.Or(r.failure, err)
	return err
}

// rewrite calls replace for each document that rewriter changes.
func (r *run) rewrite(ctx context.Context, rewriter Rewriter, docs [][]byte, replace func(i int, doc []byte, knownValid bool) error) (err error) {
	if len(docs) == 0 {
		return nil
	}
	earlier := r.failure
	r.failure = mcp.ErrPanic // stays if the rewriter panics and the hook recovers
	var out [][]byte
	vouching, vouched := rewriter.(mcp.Vouching)
	if vouched {
		out, r.copy, err = vouching.RewriteVouched(ctx, docs)
	} else {
		out, err = rewriter.Rewrite(ctx, slices.Clone(docs))
	}
	if err == nil && len(out) != len(docs) {
		err = fmt.Errorf("%w: a Rewriter returned %d pieces for %d", mcp.ErrEdit, len(out), len(docs))
	}
	for i := 0; err == nil && i < len(docs); i++ {
		if bytes.Equal(out[i], docs[i]) {
			continue
		}
		if err = replace(i, bytes.Trim(out[i], " \t\r\n"), vouched); err != nil {
			err = fmt.Errorf("%w: piece %d from a Rewriter: %w", mcp.ErrEdit, i, err)
		}
	}
	r.failure = cmp.Or(earlier, err)
	return err
}
