package maskers_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/mcphook/mcphook/maskers"
)

func Example() {
	pii := maskers.MustCompile(
		maskers.Rule{Path: "$..phone", With: maskers.Phone},
		maskers.Rule{Find: maskers.FindEmail, With: maskers.Email},
	)
	masked, err := pii.Apply(context.Background(), []byte(`{"total": 10.50, "phone": 13812345678, "note": "cc lily@example.com"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(masked))
	// Output: {"total": 10.50, "phone": "138****5678", "note": "cc li***@example.com"}
}

func ExampleBuiltin() {
	exceptions := maskers.MustCompile(maskers.Rule{Path: "$.store", With: maskers.Keep})
	masked, err := maskers.Join(exceptions, maskers.Builtin()).Apply(context.Background(),
		[]byte(`{"store": {"tel": "0571-87654321"}, "收货人": "张三", "summary": "已发给张三"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(masked))
	// Output: {"store": {"tel": "0571-87654321"}, "收货人": "张*", "summary": "已发给NAME_HIDDEN"}
}

func ExampleFunc() {
	province := maskers.Func(func(plate string) string {
		region, _, _ := strings.Cut(plate, "·")
		return region + "·*****"
	})
	masked, err := maskers.MustCompile(maskers.Rule{Key: "*plate", With: province}).Apply(context.Background(), []byte(`{"car_plate": "浙A·12345"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(masked))
	// Output: {"car_plate": "浙A·*****"}
}
