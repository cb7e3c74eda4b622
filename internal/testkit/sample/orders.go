// Package sample makes the order lists and texts that benchmarks and load tests mask.
package sample

import (
	"fmt"
	"math/rand/v2"
)

var (
	surnames   = []rune("张王李赵刘陈杨黄周吴徐孙马朱胡郭何林罗高")
	givenNames = []rune("伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉兰萍红")
	districts  = []string{"浙江省杭州市西湖区文三路", "上海市徐汇区漕溪北路", "广东省深圳市南山区科苑路", "北京市朝阳区建国路"}
)

// Orders returns {"orders":[...]} with as many different orders as it takes to reach size bytes, and at least one.
func Orders(size int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	doc := []byte(`{"orders":[`)
	for n := 0; n == 0 || len(doc) < size; n++ {
		if n > 0 {
			doc = append(doc, ',')
		}
		doc = fmt.Appendf(doc, `{"order_id":"ORDER-%d","customer_name":"%c%c%c","phone":"13%09d","email":"buyer%d@example.com",`+
			`"shipping_address":"%s %d 号","status":"PAID","amount":%d.8,"items":[`+
			`{"sku":"SKU-AX100","name":"人体工学鼠标","quantity":1,"price":129.9},`+
			`{"sku":"SKU-KB200","name":"机械键盘键帽","quantity":1,"price":129.9}]}`,
			1001+n, pick(random, surnames), pick(random, givenNames), pick(random, givenNames), random.IntN(1e9), n,
			districts[n%len(districts)], 1+random.IntN(999), 100+random.IntN(900))
	}
	return append(doc, "]}"...)
}
