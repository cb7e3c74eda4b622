package jsonscan

import "context"

// DefaultMaxDepth is far above what real tools send, and far below what strains a stack.
const DefaultMaxDepth = 256

type maxDepthKey struct{}

// WithMaxDepth carries a handler's nesting limit to the rule sets that its hooks call.
func WithMaxDepth(ctx context.Context, depth int) context.Context {
	return context.WithValue(ctx, maxDepthKey{}, depth)
}

// MaxDepth returns the nesting limit that ctx carries, or the default.
func MaxDepth(ctx context.Context) int {
	if depth, ok := ctx.Value(maxDepthKey{}).(int); ok {
		return depth
	}
	return DefaultMaxDepth
}

// Validate checks that s is one JSON value with at most depth levels of containers.
func Validate(s string, depth int) error {
	end := Skip(s, Space(s, 0), depth)
	if end >= 0 && Space(s, end) != len(s) {
		return ErrInvalid
	}
	return Err(end)
}

// Skip scans the value at s[i], which may open depth levels of containers.
func Skip(s string, i, depth int) int {
	return Ends(nil).Skip(s, i, depth)
}

// Ends remembers where one document's large containers end, so that looking
// ahead at every level of it still takes linear time. Looking ahead is not validating: unless it
// is nil, it also passes the words of [NonFinite].
type Ends map[int]int

// WorthRemembering is the size below which scanning a container again is cheaper than a map entry.
const WorthRemembering = 512

// Skip is the package's Skip, with memory unless e is nil.
func (e Ends) Skip(s string, i, depth int) int {
	switch At(s, i) {
	case '"':
		end, _ := String(s, i)
		return end
	case '{', '[':
		if e == nil {
			return e.container(s, i, depth)
		}
		end, known := e[i]
		if !known {
			if end = e.container(s, i, depth); end < 0 || end-i >= WorthRemembering {
				e[i] = end
			}
		}
		return end
	case 't', 'f', 'n':
		return Literal(s, i)
	case 'N', 'I', '-':
		if end := NonFinite(s, i); e != nil && end >= 0 {
			return end
		}
	}
	return Number(s, i)
}

func (e Ends) container(s string, i, depth int) int {
	if depth <= 0 {
		return TooDeep
	}
	closer := s[i] + 2 // in ASCII, both closing brackets are two after their opening ones
	if i = Space(s, i+1); At(s, i) == closer {
		return i + 1
	}
	for last := i - 1; ; i = Space(s, last+1) {
		if closer == '}' {
			last += skipMembers(s[last:])
			switch i = Space(s, last+1); s[last] {
			case '}':
				return last + 1
			case ':':
			default:
				if _, i = Name(s, i); i < 0 {
					return i
				}
			}
		}
		if i = e.Skip(s, i, depth-1); i < 0 {
			return i
		}
		if last = Space(s, i); At(s, last) == closer {
			return last + 1
		} else if At(s, last) != ',' {
			return Invalid
		}
	}
}

// Name scans a member's name and colon. It returns the end of the quoted name and the start of the value.
func Name(s string, i int) (nameEnd, value int) {
	if At(s, i) != '"' {
		return Invalid, Invalid
	}
	nameEnd, _ = String(s, i)
	if i = Space(s, nameEnd); At(s, i) != ':' {
		return Invalid, Invalid
	}
	return nameEnd, Space(s, i+1)
}

// Child is a member or element of a container.
type Child struct {
	Name       string // as written, with its quotes; empty in an array
	Start, End int    // of the value
}

// Children visits the children of the container at s[i]. It returns the container's end, or a
// fault after visiting the children before it.
func (e Ends) Children(s string, i, depth int, visit func(Child)) int {
	if depth <= 0 {
		return TooDeep
	}
	closer := s[i] + 2
	if i = Space(s, i+1); At(s, i) == closer {
		return i + 1
	}
	for {
		child := Child{Start: i}
		if closer == '}' {
			nameEnd, value := Name(s, i)
			if value < 0 {
				return value
			}
			child = Child{Name: s[i:nameEnd], Start: value}
		}
		if child.End = e.Skip(s, child.Start, depth-1); child.End < 0 {
			return child.End
		}
		visit(child)
		switch i = Space(s, child.End); At(s, i) {
		case ',':
			i = Space(s, i+1)
		case closer:
			return i + 1
		default:
			return Invalid
		}
	}
}
