package memory

import (
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestCountingNumbers(t *testing.T) {
	for value, want := range map[string]bool{
		"123456789": true, "01234567890": true, "234567890": true, "000000000": true, "2025-03-01 09:30": true,
		"123456780": false, "110000000": false, "13812345678": false,
	} {
		expect.Equal(t, want, isCounting(value), value)
	}
}

func TestALongValueIsCountedWhole(t *testing.T) {
	var got makeup
	got.count(strings.Repeat("Ab 7张-@é", 300))
	if want := (makeup{lower: 600, innerUpper: 299, digits: 300, wide: 300, spaces: 300, symbols: 300, all: 2400}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
