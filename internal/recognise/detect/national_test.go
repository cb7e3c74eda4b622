package detect

import (
	"strings"
	"testing"
)

// All but the PAN and the SNILS among the examples were made with python-stdnum.
func TestNationalIDs(t *testing.T) {
	for _, id := range nationalIDs {
		word, _, _ := strings.Cut(id.words, "|")
		mustMatch(t, NationalID, strings.ToUpper(word)+" (copy): ‹"+id.example+"›, checked")
	}
	mustMatch(t, NationalID, "o cliente ‹017.018.875-25› pagou", "NIE ‹X7569714T›", "gave Aadhaar ‹4697-2165-2951› at the branch")
	mustNotMatch(t, map[string]string{
		"017.018.875-26 36269987F RSSMRA87T10A334Q GOML810513HDFRRN06 112-233-445 96": "a wrong checksum",
		"Aadhaar 4697 2165 2952; BSN 570789498; ИНН 778937731104":                     "a wrong checksum",
		"parcel 4697 2165 2951, lot 570789497, technik 3171011305840009":              "no word for it",
		"INV-36269987E 871318-1339459 BNZCM2501F":                                     "part of a code, no date, a company's",
	})
}

func TestPhonesOfOtherCountries(t *testing.T) {
	mustMatch(t, Phone,
		"a ‹090-4827-3916› b ‹010-4827-3916› c ‹06 48 27 39 16› d ‹(11) 94827-3916› e ‹8 (916) 482-73-91› f ‹82-10-7305-2648›",
		"Мой телефон ‹482-73-91›", "Téléphone : ‹01 48 27 39 16›", "erreichbar unter ‹030 4827391›", "llámame al ‹648273916›",
		"電話番号は‹03-4827-3916›です", "연락처는 ‹02-482-7391› 입니다",
	)
	mustNotMatch(t, map[string]string{"11 94827 3916, 050-4827-3916, 12 48 27 39 16, 08:21:06.56981816": "no mobile's layout"})
}

func TestSecretsInCommands(t *testing.T) {
	mustMatch(t, Secret,
		"mysql -h db1 -uroot -p‹Linnet73quay› shop", "sshpass -p '‹Moss72lantern›' ssh -p 2200 build7", "redis-cli -h cache -a ‹plover›",
		"crm --api-key ‹q7Lw2Zr9Xk4› --region eu-west1", `args = ["--token", "‹q7Lw2Zr9Xk4›"]`, "db1:5432:shop:etl:‹Plover28dune›\n",
	)
	mustNotMatch(t, map[string]string{
		"mysql -u root -p shop; mkdir -p build2; ssh -p 2200 host":         "no password",
		"use --password to sign in, or --token $TOKEN, --api-key KEY":      "a manual",
		"--password-file /run/secret1 --max-tokens 4096k1 --secret a/b":    "no secret",
		"amqp://USER:PASSWORD@broker ports 127.0.0.1:5432:5432 a.go:5432:": "no password",
	})
}

func TestNoLayoutIsPassedOverAsUngrouped(t *testing.T) {
	for length, layouts := range idLayouts[:shortestWhole] {
		for _, l := range layouts {
			if s := (scanner{text: strings.ReplaceAll(l.layout, "#", "7")}); !s.isGrouped(length) {
				t.Error(l.layout)
			}
		}
	}
}
