package maskers

import (
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

// shapeKinds gives a detector the name of the field that holds the same data.
var shapeKinds = map[detect.Kind]Field{
	detect.Email: EmailField, detect.Phone: PhoneField, detect.CNID: IDField, detect.SSN: IDField, detect.Card: BankField,
	detect.IBAN: BankField, detect.IP: "ip", detect.CNAddress: AddressField, detect.Secret: SecretField,
	detect.Plate: PlateField, detect.NationalID: IDField,
}

func (s shape) Kind() string { return string(shapeKinds[detect.Kind(s)]) }

func (s shape) compile(rule *engine.Rule) { rule.Shapes = finding.Shapes(s) }

// A detector is one of this package's finders that the engine runs together, in one reading of each text.
type detector interface{ compile(*engine.Rule) }

// compileDetector reports whether find is a detector.
func compileDetector(find Finder, compiled *engine.Rule) bool {
	d, is := find.(detector)
	if is {
		d.compile(compiled)
	}
	return is
}

func (f Field) exists() bool { return fieldKinds[f] != lexicon.None }
