package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
)

// kindAt returns the kind that value is judged to be at a path of keys, beside siblings written as key or key=value.
func kindAt(t *testing.T, path, value string, siblings ...string) lexicon.Kind {
	t.Helper()
	keys := strings.Split(path, ">")
	text := fmt.Sprintf("%q: %q", keys[len(keys)-1], value)
	for _, sibling := range siblings {
		key, value, _ := strings.Cut(sibling, "=")
		text += fmt.Sprintf(", %q: %q", key, value)
	}
	for _, key := range slices.Backward(keys[:len(keys)-1]) {
		text = fmt.Sprintf("%q: {%s}", key, text)
	}
	text = "{" + text + "}"
	for _, f := range findings(t, newRig(names.Model{}, nil), text, query(true, 0)) {
		if text[f.Start:f.End] == value {
			return lexicon.Kind(f.Kind)
		}
	}
	return lexicon.None
}

var samples = map[lexicon.Kind]string{
	phone: "13812345678", mail: "li@example.com", address: "12 Main St", name: "Jane Roe",
	id: "E12345678", bank: "4111111111111111", secret: "f93Kd0qPz71LmWx5",
}

func TestKeysThatMatch(t *testing.T) {
	for kind, paths := range map[lexicon.Kind]string{
		phone: `receiverMobile tel 手机号 联系电话 phonenumber phone_2 businessPhones PHONE-NO homephone phone_home
			Phone__c 手机号码（必填） lxdh telecom>value phone_info>purePhoneNumber phone>e164 phones>work user[phone]`,
		mail: "email eMail shopperEmail 电子邮箱 email_address email>value emailAddress>address emails",
		address: `BILLING-ADDRESS address1 address_line_2 addresses 收货地址 MailingStreet raw_address addressDetail
			address>full address>line1 address>text billingAddress>houseNumberOrName address>lines`,
		name: `firstname customer_name customerName 收货人 姓名 客户名称 holderName buyer_nick contactname surname
			customer>name author>display_name users>edges>node>name name>given name>family customer>name>text firstname>value
			shipping_address>name customer_info>name full_name assignee created_by customer.name user>profile>real_name 负责人`,
		id:     "id_card IDCard idcardno SSN passport_no 身份证号码 passport>number drivers_license_number",
		bank:   "card card_no bankCardNumber iban 银行卡号 account_number card>number",
		secret: "password PASSWORD_HASH apiKey x-api-key access_token HF_TOKEN token 登录密码 password>current api_keys>key clientSecret",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := kindAt(t, path, samples[kind]); got != kind {
				t.Errorf("%s is kind %d, want %d", path, got, kind)
			}
		}
	}
}

func TestKeysThatDoNotMatch(t *testing.T) {
	for path := range strings.FieldsSeq(`microphone hotel email_status phone_model address_type mac_address wallet_address
		max_tokens product_name filename hostname name NAME_LONG ADMIN tokenizer sort_key next_page_token NextToken
		progressToken file_token pagination>token has_password secretName access_key_id customer_id
		customer_number user_agent bank_name last_order_name 商品名称 手机型号 订单号 图片地址 IP地址 排名
		address>country address>id address>type address>city>name phone>countryCode phone_info>watermark>timestamp
		password>updated_at card>brand customer>company>name customer>items>name product>name>text repo>full_name name>text`) {
		for kind, value := range samples {
			if kind == name || kind == phone { // which are what they are under nearly any key
				continue
			}
			if got := kindAt(t, path, value); got != lexicon.None {
				t.Errorf("%s holding %q is kind %d", path, value, got)
			}
		}
	}
}

func TestSiblingsDecideABareName(t *testing.T) {
	for _, c := range []struct {
		path, siblings string
		want           lexicon.Kind
	}{
		{"name", "phone", name},
		{"data>name", "workEmail=li@example.com", name},
		{"name", "联系电话", name},
		{"entities>name", "entityType=person", name},
		{"displayName", "givenName", name},
		{"emailAddress>name", "address=li@example.com", name},
		{"name>text", "use=official", name},
		{"subject>display", "reference=Patient/12", name},
		{"name", "contactPhone", name},
		{"name", "industry email first_name", name},
		{"document>full_name", "dob", name},
		{"name", "price", lexicon.None},
		{"name", "owner_email", lexicon.None},
		{"name", "phone industry", lexicon.None},
		{"name", "owner_type=user", lexicon.None},
		{"company>name", "phone", lexicon.None},
		{"owner>name", "type=Organization", lexicon.None},
	} {
		value := map[lexicon.Kind]string{name: "Nora Quill", lexicon.None: "Nova Grove"}[c.want] // the model doubts both
		if got := kindAt(t, c.path, value, strings.Fields(c.siblings)...); got != c.want {
			t.Errorf("%s beside %s is kind %d, want %d", c.path, c.siblings, got, c.want)
		}
	}
}

func TestValues(t *testing.T) {
	for path, c := range map[string]struct{ fit, unfit string }{
		"phone":      {"555-0101|+1 (415) 555-0142 ext. 7|１３９００００２４６８|415.555.0142|555.0101|13812345678.0", "iPhone 15|N/A|48213|0.4523456|2024-01-01|PNdeadbeef1234567"},
		"email":      {"li@example.com|Li <li@example.com>|li%40example.com", "enabled|null|@"},
		"address":    {"Stargatan|马当路190号|1, Rue Neuve|A-1203", "127.0.0.1:8080|0xab12|aa:bb:cc:dd:ee:ff|https://example.com|db.local|minikube|An IPv4 address|IPv4Address(x)|Sheet1!A1|121042882-38381234567890123|未知"},
		"first_name": {"john|du Marché|张三|Testperson-se|O'Brien|Will|Na|No", "#1001|null|octocat/hello|某某科技有限公司|Acme Inc."},
		"user>name":  {"alice|Jane Roe", "kube-admin|read_file|Order 12|Administrator"},
		"owner":      {"Jane Roe|Margaret|张三", "octocat|cus_123|U023BECGF|Platform|研发中心|技术部"},
		"password":   {"admin|123456|two words|/k3Jx9+a/b", "null|${PASSWORD}|<your password>|/run/secrets/db"},
		"token":      {"ab12cd34ef", "USDT|color.primary.background|123456789|0xdac17f958d2ee523a2206206994597c13d831ec7"},
		"card":       {"4111 1111 1111 1111", "card_1PgaftB7WZ01zgkW|visa|4242"},
		"passport":   {"E12345678", "yes|2030-01-01"},
	} {
		for value := range strings.SplitSeq(c.fit, "|") {
			if kindAt(t, path, value) == lexicon.None {
				t.Errorf("%q does not fit %s", value, path)
			}
		}
		for value := range strings.SplitSeq(c.unfit, "|") {
			if kindAt(t, path, value) != lexicon.None {
				t.Errorf("%q fits %s", value, path)
			}
		}
	}
}
