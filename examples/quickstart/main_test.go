package main

import (
	"context"
	"fmt"
)

func Example() {
	if err := run(context.Background()); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Before: client -> orderdesk
	//   order_id          ORDER-1001
	//   customer_name     张三
	//   phone             13812345678
	//   email             zhangsan@example.com
	//   shipping_address  浙江省杭州市西湖区文三路 100 号
	//   status            PAID
	//   amount            259.8
	//   items             [{"sku":"SKU-AX100","name":"人体工学鼠标","quantity":1,"price":129.9},{"sku":"SKU-KB200","name":"机械键盘键帽","quantity":1,"price":129.9}]
	//
	// After: client -> proxy -> orderdesk -> userhook
	//   order_id          ORDER-1001
	//   customer_name     张*
	//   phone             138****5678
	//   email             zh***@example.com
	//   shipping_address  浙江省杭州市****
	//   status            PAID
	//   amount            259.8
	//   items             [{"sku":"SKU-AX100","name":"人体工学鼠标","quantity":1,"price":129.9},{"sku":"SKU-KB200","name":"机械键盘键帽","quantity":1,"price":129.9}]
	//   audit_id          audit_0235d81e4080cc2d
}
