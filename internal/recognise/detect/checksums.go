package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// These check the national IDs, which they get without separators.

// weighted returns the sum of the first digits, each times its weight.
func weighted(digits string, weights ...int) (sum int) {
	for i, weight := range weights {
		sum += weight * int(digits[i]-'0')
	}
	return sum
}

func isBelgianNumber(id string) bool {
	const bornAfter1999 = 2_000_000_000
	body, check := atoi(id[:9]), atoi(id[9:])
	return 97-body%97 == check || 97-(bornAfter1999+body)%97 == check
}

func isCPF(id string) bool {
	return 10*weighted(id, 10, 9, 8, 7, 6, 5, 4, 3, 2)%11%10 == atoi(id[9:10]) &&
		10*weighted(id, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2)%11%10 == atoi(id[10:]) && strings.Count(id, id[:1]) < len(id)
}

func isNIR(id string) bool { return 97-atoi(id[:13])%97 == atoi(id[13:]) }

// isGermanTaxID checks by ISO 7064, MOD 11,10.
func isGermanTaxID(id string) bool {
	product := 10
	for _, c := range id[:10] {
		product = 2 * ((int(c-'0')+product+9)%10 + 1) % 11
	}
	return (11-product)%10 == atoi(id[10:])
}

// isAadhaar checks by Verhoeff's scheme, which multiplies the symmetries of a pentagon.
func isAadhaar(id string) bool {
	product := 0
	for place := range len(id) {
		d := int(id[len(id)-1-place] - '0')
		for range place % 8 {
			d = int("1576283094"[d] - '0')
		}
		turn := d % 5
		if product >= 5 {
			turn = 5 - turn
		}
		product = (product+turn)%5 + 5*((product/5+d/5)%2)
	}
	return product == 0
}

// isNIK has only a date of birth to check, in which a woman's day has 40 added.
func isNIK(id string) bool { return isDate(2000, atoi(id[8:10]), atoi(id[6:8])%40) }

func isCodiceFiscale(id string) bool {
	const oddPlaces = "BAFHJNPRTVCESULDGIMOQKWZYX"
	sum := 0
	for i := range 15 {
		value := int(id[i] - 'A')
		if chars.IsDigit(id[i]) {
			value = int(id[i] - '0')
		}
		if i%2 == 0 {
			value = int(oddPlaces[value] - 'A')
		}
		sum += value
	}
	return sum%26 == int(id[15]-'A')
}

// checkMod11 returns the digit that makes a sum a multiple of 11, or 0 if that takes 10.
func checkMod11(sum int) int { return (11 - sum%11) % 11 % 10 }

func isMyNumber(id string) bool {
	return checkMod11(weighted(id, 6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2)) == atoi(id[11:])
}

// isKoreanNumber checks the date of birth and the digit for the century, as numbers have had no checksum since 2020.
func isKoreanNumber(id string) bool {
	return isDate(2000, atoi(id[2:4]), atoi(id[4:6])) && id[6] >= '1' && id[6] <= '8'
}

func isCURP(id string) bool {
	const alphabet = "0123456789ABCDEFGHIJKLMN&OPQRSTUVWXYZ"
	sum := 0
	for i := range len(id) {
		sum += strings.IndexByte(alphabet, id[i]) * (len(id) - i)
	}
	return sum%10 == 0
}

func isBSN(id string) bool { return weighted(id, 9, 8, 7, 6, 5, 4, 3, 2, -1)%11 == 0 }

func isPortugueseNIF(id string) bool {
	return checkMod11(weighted(id, 9, 8, 7, 6, 5, 4, 3, 2)) == atoi(id[8:])
}

func isINN(id string) bool {
	return weighted(id, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8)%11%10 == atoi(id[10:11]) &&
		weighted(id, 3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8)%11%10 == atoi(id[11:])
}

func isSNILS(id string) bool { return weighted(id, 9, 8, 7, 6, 5, 4, 3, 2, 1)%101%100 == atoi(id[9:]) }

// isDNI also checks a foreigner's NIE, whose X, Y or Z counts as 0, 1 or 2.
func isDNI(id string) bool {
	first := strings.IndexByte(chars.Digits+"XYZ", id[0])
	return first >= 0 && "TRWAGMYFPDXBNJZSQVHLCKE"[(first%10*10_000_000+atoi(id[1:8]))%23] == id[8]
}
