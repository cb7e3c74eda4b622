package rulesfile

import "github.com/mcphook/mcphook/maskers"

var finders = map[string]maskers.Finder{
	"email": maskers.FindEmail, "phone": maskers.FindPhone, "cn_id": maskers.FindCNID, "card": maskers.FindCard,
	"iban": maskers.FindIBAN, "ssn": maskers.FindSSN, "ip": maskers.FindIP, "cn_address": maskers.FindCNAddress,
	"secret": maskers.FindSecret, "repeated": maskers.FindRepeated, "invisible": maskers.FindInvisible,
	"name": maskers.FindName, "name_strict": maskers.FindNameStrict, "address": maskers.FindAddress, "plate": maskers.FindPlate,
	"national_id": maskers.FindNationalID, "login": maskers.FindLogin,
}

var fieldKinds = map[string]maskers.Field{
	"phone": maskers.PhoneField, "email": maskers.EmailField, "address": maskers.AddressField, "name": maskers.NameField,
	"id": maskers.IDField, "bank": maskers.BankField, "secret": maskers.SecretField,
	"birthdate": maskers.BirthdateField, "handle": maskers.HandleField, "plate": maskers.PlateField,
	"location": maskers.LocationField, "device": maskers.DeviceField,
}
