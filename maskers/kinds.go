package maskers

import (
	"context"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/judge"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

// Field is a kind of personal data that a member name or label can announce.
type Field string

// The kinds of field.
const (
	PhoneField   Field = "phone"
	EmailField   Field = "email"
	AddressField Field = "address" // postal
	NameField    Field = "name"    // a person's
	IDField      Field = "id"      // national ID, passport or licence number
	BankField    Field = "bank"    // card or account number
	SecretField  Field = "secret"  // password, key or access token

	BirthdateField Field = "birthdate"
	HandleField    Field = "handle"   // an account on a chat service
	PlateField     Field = "plate"    // a vehicle's
	LocationField  Field = "location" // coordinates, in a person's record or beside their address
	DeviceField    Field = "device"   // a MAC address or an IMEI, in a person's record
)

var fieldKinds = map[Field]lexicon.Kind{
	PhoneField: lexicon.Phone, EmailField: lexicon.Email, AddressField: lexicon.Address, NameField: lexicon.Name,
	IDField: lexicon.ID, BankField: lexicon.Bank, SecretField: lexicon.Secret,
	BirthdateField: lexicon.Birthdate, HandleField: lexicon.Handle, PlateField: lexicon.Plate,
	LocationField: lexicon.Location, DeviceField: lexicon.Device,
}

// The detectors. Any number of them in a rule set share one scan of each text.
var (
	// FindEmail finds email addresses.
	FindEmail Finder = shape(detect.Email)
	// FindPhone finds mainland Chinese, North American and + numbers, and local ones beside a word such as "call".
	FindPhone Finder = shape(detect.Phone)
	// FindCNID finds Chinese resident ID numbers with a valid date and checksum.
	FindCNID Finder = shape(detect.CNID)
	// FindCard finds bank card numbers, by issuer prefix and Luhn checksum or by a word before them.
	FindCard Finder = shape(detect.Card)
	// FindIBAN finds international bank account numbers.
	FindIBAN Finder = shape(detect.IBAN)
	// FindSSN finds US Social Security numbers.
	FindSSN Finder = shape(detect.SSN)
	// FindNationalID finds the personal numbers of fourteen more countries, by their layouts and checksums.
	FindNationalID Finder = shape(detect.NationalID)
	// FindIP finds public IPv4 and IPv6 addresses.
	FindIP Finder = shape(detect.IP)
	// FindCNAddress finds Chinese street addresses.
	FindCNAddress Finder = shape(detect.CNAddress)
	// FindSecret finds well-known key formats, bearer tokens, JWTs, private keys and passwords in URLs.
	FindSecret Finder = shape(detect.Secret)
	// FindPlate finds Chinese number plates.
	FindPlate Finder = shape(detect.Plate)
)

type shape detect.Kind

func (s shape) Find(ctx context.Context, text string) ([]Span, error) {
	return ScanFunc(func(ctx context.Context, text string, found func(start, end int)) error {
		return engine.Detect(ctx, judge.Expert{}, text, finding.Shapes(s), found)
	}).Find(ctx, text)
}
