package guard

const (
	maxOutline       = 64 << 10
	maxOutlineString = 1 << 10
)

// An outline is a message with null for each container or long string in it, as in {"result":null,"id":7}.
// It gives the id of a message that cannot be parsed, which some servers write last.
type outline struct {
	kept              []byte
	depth             int
	inString, escaped bool
	stringStart       int
	isBatch           bool
}

func outlineOf(start ...[]byte) *outline {
	o := &outline{}
	for _, chunk := range start {
		o.add(chunk)
	}
	return o
}

// shows reports whether the current depth is that of a message's own members, or less.
func (o *outline) shows() bool { return o.depth <= 1 || o.depth == 2 && o.isBatch }

func (o *outline) add(p []byte) {
	for _, c := range p {
		switch {
		case o.inString:
			o.addToString(c)
		case c == '"':
			o.inString, o.stringStart = true, len(o.kept)
			o.keep(c)
		case c == '{' || c == '[':
			shown := o.shows()
			o.isBatch = o.isBatch || o.depth == 0 && c == '['
			if o.depth++; shown && !o.shows() && len(o.kept) < maxOutline {
				o.kept = append(o.kept, "null"...)
			}
			o.keep(c)
		case c == '}' || c == ']':
			o.keep(c)
			o.depth--
		default:
			o.keep(c)
		}
	}
}

func (o *outline) addToString(c byte) {
	o.inString, o.escaped = o.escaped || c != '"', !o.escaped && c == '\\'
	switch {
	case len(o.kept)-o.stringStart < maxOutlineString:
		o.keep(c)
	case !o.inString:
		o.kept = append(o.kept[:o.stringStart], "null"...)
	}
}

func (o *outline) keep(c byte) {
	if o.shows() && len(o.kept) < maxOutline {
		o.kept = append(o.kept, c)
	}
}

// text closes a message that was cut short inside one of its members.
func (o *outline) text() []byte {
	switch {
	case o.depth <= 0:
		return o.kept
	case o.isBatch:
		return append(o.kept, "}]"...)
	}
	return append(o.kept, '}')
}
