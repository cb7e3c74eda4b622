package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// An HL7 version 2 message has no labels. Each line is a segment, and the standard says what each of its fields holds:
//
//	PID|1||88213907^^^NORTH^MR||THACKERAY^MILDRED^A||19580417|F

// An hl7Type has a label for each component that is worth one.
type hl7Type []string

var (
	hl7ID       = hl7Type{"medical record number"}
	hl7Name     = hl7Type{"family name", "given name", "middle name"}
	hl7Provider = hl7Type{"", "family name", "given name", "middle name"}
	hl7Address  = hl7Type{"street address", "apartment number"}
	hl7Phone    = hl7Type{0: "phone", 3: "email", 6: "phone", 11: "phone"}
	hl7Birth    = hl7Type{"date of birth"}
)

// hl7Fields gives the types of a segment's fields, by their numbers.
var hl7Fields = map[string][]hl7Type{
	"PID": {2: hl7ID, 3: hl7ID, 4: hl7ID, 5: hl7Name, 6: hl7Name, 7: hl7Birth, 9: hl7Name, 11: hl7Address, 13: hl7Phone, 14: hl7Phone, 18: hl7ID, 19: hl7ID, 20: hl7ID, 21: hl7ID},
	"NK1": {2: hl7Name, 4: hl7Address, 5: hl7Phone, 6: hl7Phone, 16: hl7Birth, 30: hl7Name, 31: hl7Phone, 32: hl7Address, 33: hl7ID, 37: hl7ID},
	"GT1": {2: hl7ID, 3: hl7Name, 4: hl7Name, 5: hl7Address, 6: hl7Phone, 7: hl7Phone, 8: hl7Birth, 12: hl7ID},
	"IN1": {16: hl7Name, 18: hl7Birth, 19: hl7Address, 36: hl7ID, 49: hl7ID},
	"IN2": {1: hl7ID, 2: hl7ID, 6: hl7ID, 7: hl7Name, 8: hl7ID, 63: hl7Phone},
	"MRG": {1: hl7ID, 2: hl7ID, 3: hl7ID, 4: hl7ID, 7: hl7Name},
	"PD1": {4: hl7Provider},
	"PV1": {7: hl7Provider, 8: hl7Provider, 9: hl7Provider, 17: hl7Provider, 52: hl7Provider},
	"EVN": {5: hl7Provider},
	"ORC": {10: hl7Provider, 11: hl7Provider, 12: hl7Provider, 14: hl7Phone, 19: hl7Provider},
	"OBR": {10: hl7Provider, 16: hl7Provider, 17: hl7Phone, 28: hl7Provider},
	"OBX": {16: hl7Provider, 25: hl7Provider},
	"RXA": {10: hl7Provider},
	"ROL": {4: hl7Provider, 11: hl7Address, 12: hl7Phone},
	"TXA": {5: hl7Provider, 9: hl7Provider, 10: hl7Provider, 11: hl7Provider, 22: hl7Provider},
	"AIP": {3: hl7Provider},
	"DG1": {16: hl7Provider},
}

var segmentEnds, componentEnds = chars.NewSet("\r\n"), chars.NewSet("|~^&")

// hl7 reads the message or the batch that starts at i, and returns its end.
func (r *Reader) hl7(i int) int {
	if r.at(i+3) != '|' || !strings.HasPrefix(r.text[i+3:r.limit], "|^~") && !r.isPatientSegment(i) {
		return i
	}
	r.enter(Text, i)
	r.frames, r.setting = r.frames[:0], Data
	r.mark(Break, "", i)
	for r.at(i+3) == '|' && variableBytes.All(r.text[i:i+3]) && !r.stopped {
		end := r.seek(i, r.limit, segmentEnds)
		r.segment(i, end)
		i = segmentEnds.Skip(r.text[:r.limit], end)
	}
	return i
}

// isPatientSegment tells one from the header of a list of processes, PID|USER|COMMAND.
func (r *Reader) isPatientSegment(i int) bool {
	return r.text[i:i+3] == "PID" && (r.at(i+4) == '|' || chars.IsDigit(r.at(i+4)))
}

func (r *Reader) segment(i, end int) {
	types, field, component := hl7Fields[r.text[i:i+3]], 1, 0
	for i += len("PID|"); i < end && field < len(types); {
		stop := r.seek(i, end, componentEnds)
		if labels := types[field]; component < len(labels) && r.text[i:stop] != `""` { // which is a null
			r.addLabelled(labels[component], i, stop)
		}
		switch r.at(stop) { // the parts that & makes of a component share its label
		case '^':
			component++
		case '|':
			field, component = field+1, 0
		case '~': // the field is repeated
			component = 0
		}
		i = stop + 1
	}
}
