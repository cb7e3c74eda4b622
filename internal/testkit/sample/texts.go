package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Text is a kind of result that tools return in a text block. Each of its records is about a different customer.
type Text struct {
	Name       string
	head, tail string
	record     func(c customer) string
	chinese    bool // all its customers are, and not every other one
}

// Texts are the kinds that benchmarks measure.
var Texts = []Text{
	{Name: "CSV", head: "order_id,customer_name,phone,email,shipping_address,amount,created_at,note\n", record: func(c customer) string {
		return strings.Join([]string{c.order, c.name, c.phone, c.email, c.address, c.amount, c.time, c.note}, ",") + "\n"
	}},
	{Name: "Markdown table", head: "| Order | Customer name | Phone | Email | Address | Amount | Note |\n|---|---|---|---|---|---|---|\n", record: func(c customer) string {
		return "| " + strings.Join([]string{c.order, c.name, c.phone, c.email, c.address, c.amount, c.note}, " | ") + " |\n"
	}},
	{Name: "JSON Lines", record: func(c customer) string {
		return fmt.Sprintf(`{"order_id":%q,"customer_name":%q,"phone":%q,"email":%q,"shipping_address":%q,"amount":%s,"created_at":%q,"note":%q}`+"\n",
			c.order, c.name, c.phone, c.email, c.address, c.amount, c.time, c.note)
	}},
	{Name: "Logs", record: func(c customer) string {
		return fmt.Sprintf("%s INFO [checkout] order=%s email=%s phone=%s amount=%s msg=%q\n%s DEBUG [http] POST /v1/orders/%s 200 %dms trace=%016x\n",
			c.time, c.order, c.email, c.phone, c.amount, c.note, c.time, c.order, c.random%900, c.random)
	}},
	{Name: "Prose", record: func(c customer) string {
		return fmt.Sprintf(paragraphs[c.number%len(paragraphs)], c.name, c.order, c.phone, c.email, c.amount, c.note)
	}},
	{Name: "HTML table", head: "<table>\n<tr><th>Order</th><th>Customer name</th><th>Phone</th><th>Email</th><th>Address</th><th>Amount</th></tr>\n", tail: "</table>\n", record: func(c customer) string {
		return "<tr><td>" + strings.Join([]string{c.order, c.name, c.phone, c.email, c.address, c.amount}, "</td><td>") + "</td></tr>\n"
	}},
	{Name: "SQL inserts", record: func(c customer) string {
		return fmt.Sprintf("INSERT INTO orders (order_id, customer_name, phone, email, shipping_address, amount) VALUES ('%s', '%s', '%s', '%s', '%s', %s);\n",
			c.order, c.name, c.phone, c.email, c.address, c.amount)
	}},
	{Name: "Dense CSV, Chinese names", chinese: true, head: "order_id,customer_name,phone,email,shipping_address,amount\n", record: func(c customer) string {
		return strings.Join([]string{c.order, c.name, c.phone, c.email, c.address, c.amount}, ",") + "\n"
	}},
	{Name: "Dense Markdown, Chinese names", chinese: true, head: "| 订单号 | 姓名 | 电话 | 邮箱 | 收货地址 | 金额 |\n|---|---|---|---|---|---|\n", record: func(c customer) string {
		return "| " + strings.Join([]string{c.order, c.name, c.phone, c.email, c.address, c.amount}, " | ") + " |\n"
	}},
	{Name: "Dense logs", chinese: true, record: func(c customer) string {
		return fmt.Sprintf("%s INFO order=%s customer_name=%s phone=%s email=%s status=paid\n", c.time, c.order, c.name, c.phone, c.email)
	}},
	{Name: "Dense Chinese prose", chinese: true, head: "客服邮箱 " + FirstEmail + "\n", record: func(c customer) string {
		return fmt.Sprintf("客户%s今天来电询问订单 %s 的进度，电话是%s，请尽快回复。\n", c.name, c.order, c.phone)
	}},
	{Name: "Source code", head: "import { expect, test } from \"vitest\";\n\n", record: func(c customer) string {
		return fmt.Sprintf(testCase, c.number, c.note, c.email, c.order, c.amount, c.random%1000)
	}},
}

// Of returns as many records as it takes to reach size bytes. The first has the email address [FirstEmail].
func (t Text) Of(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString(t.head)
	for n := 0; n == 0 || text.Len() < size; n++ {
		text.WriteString(t.record(newCustomer(n, t.chinese || n%2 == 0, random)))
	}
	return text.String() + t.tail
}

// FirstEmail is in every sample, and must be in no masked one.
const FirstEmail = "buyer0@example.com"

type customer struct {
	number                                                 int
	random                                                 uint64
	order, name, phone, email, address, amount, time, note string
}

var (
	firstNames = strings.Fields("Amy Brian Carla Derek Elena Farid Grace Hector Irene Jonas Karen Luis Maria Nigel Olga Peter Rosa Simon Tara Victor")
	syllables  = strings.Fields("al ber cor dan el fen gar hol in jas kel lam mor nor os pem ros sel tor van wes yar")
	streets    = strings.Fields("Maple Harbor Lincoln Sunset Mill Orchard")
	notes      = []string{"leave at door %d", "gift wrap batch %d", "refund of coupon %d pending", "第 %d 批次已发货"}
)

// newCustomer returns a Chinese or an American customer.
func newCustomer(n int, chinese bool, random *rand.Rand) customer {
	c := customer{
		number: n, random: random.Uint64(), order: fmt.Sprintf("ORDER-%d", 1001+n), email: fmt.Sprintf("buyer%d@example.com", n),
		amount: fmt.Sprintf("%d.%02d", random.IntN(9000), random.IntN(100)), note: fmt.Sprintf(pick(random, notes), n),
		time: fmt.Sprintf("2025-03-%02dT%02d:%02d:%02dZ", 1+n/86400%28, n/3600%24, n/60%60, n%60),
	}
	if chinese {
		c.name = string([]rune{pick(random, surnames), pick(random, givenNames), pick(random, givenNames)})
		c.phone, c.address = fmt.Sprintf("13%09d", random.IntN(1e9)), fmt.Sprintf("%s%d号%d室", pick(random, districts), 1+n%997, 101+n/997)
		return c
	}
	surname := pick(random, syllables) + pick(random, syllables) + pick(random, syllables)
	c.name = pick(random, firstNames) + " " + strings.ToUpper(surname[:1]) + surname[1:]
	c.phone, c.address = fmt.Sprintf("+1 415-%d-%04d", 200+random.IntN(800), random.IntN(1e4)), fmt.Sprintf("%d %s Street", n, pick(random, streets))
	return c
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// Each takes a name, an order, a phone number, an email address, an amount and a note.
var paragraphs = []string{
	"客户%s今天上午来电询问订单 %s 的进度，说包裹在中转站停了三天。我们已经联系仓库重新安排配送，并答应在周五之前回复。她的电话是%s，也可以发邮件到 %s。" +
		"如果仍未送达，就按 %s 元全额退款。备注：%s。\n\n",
	"%s wrote on Monday about %s. The parcel arrived with a cracked lid, and the courier would not take it back. We agreed to send another from the " +
		"North Depot once Quality Control has looked at the photographs. Call %s after lunch, or write to %s. The refund of %s stays on hold until then (%s).\n\n",
}

const testCase = `// Case %[1]d: %[2]s
test("totals order %[1]d", async () => {
  const customer = await accounts.findByEmail("%[3]s");
  const order = { id: "%[4]s", name: customer.name, phone: customer.phone ?? null, retries: %[6]d };
  for (const line of await cart.lines(order.id)) {
    order.total = (order.total || 0) + line.price * line.quantity;
  }
  expect(order.total).toBeCloseTo(%[5]s);
});

`
