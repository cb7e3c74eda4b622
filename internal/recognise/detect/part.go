package detect

// ScanPart is Scan for the values that are anchored in text[start:end]. The text around
// that stretch still gives them their context, and a value may reach into it.
// It also returns how far it has dealt with the text, which is past end if a word goes on there.
func ScanPart(dst []Span, text string, start, end int, kinds Kind) (spans []Span, done int) {
	i := anchors.Find(text[:min(end+1, len(text))], start)
	if i >= end {
		return dst, end
	}
	s := scanner{text: text, kinds: kinds, spans: dst, base: len(dst)}
	done = s.scan(start, i, end)
	return s.spans, max(done, end)
}
