package policy_test

import (
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/memory"
)

var aPlaceholder = regexp.MustCompile(`[A-Z]+_\d{12}`)

func withVault(t *testing.T) rulesfile.Env {
	e := env(t)
	e.Vault = rulesfile.VaultOver(vault.Temporary(), e.Keys)
	return e
}

func withPlaceholders(t *testing.T) hook {
	return serveText(t, rulesfile.Placeholders(), withVault(t))
}

func quote(text string) string { return string(expect.Must(json.Marshal(text))) }

// answer returns a tool's text as the client gets it.
func (h hook) answer(request side, text string) string {
	h.t.Helper()
	body := reply(`{"content":[{"type":"text","text":` + quote(text) + `}]}`)
	return h.post("POST_CALL_TOOL", request, body).get("result.content.0.text").Str
}

func (h hook) read(text string) string { return h.answer(call("read", ""), text) }

// write returns what the tool gets of a text, or else the refusal.
func (h hook) write(text string) string {
	h.t.Helper()
	upstream, refusal := h.pre("PRE_CALL_TOOL", call("write", `{"text":`+quote(text)+`}`))
	if refusal != "" {
		return "refused: " + gjson.Get(refusal, "result.content.0.text").Str
	}
	return upstream.get("params.arguments.text").Str
}

// shown returns what the client sees of a member's value.
func (h hook) shown(name, value string) string {
	return gjson.Get(h.read(`{"`+name+`":`+quote(value)+`}`), name).Str
}

func kindsIn(text string) string {
	return aPlaceholder.ReplaceAllStringFunc(text, func(p string) string { return strings.TrimRight(p, "_0123456789") })
}

func TestPlaceholdersShowKindAndSyntax(t *testing.T) {
	h := withPlaceholders(t)
	seen := h.read(`{"full_name":"Ann O'Neill","first_name":"Ann","user_id":"yusuf_rossi_9620","city":"Leeds","last_four":"4242"}`)
	expect.Equal(t, `{"full_name":"NAME NAME'NAME","first_name":"NAME","user_id":"NAME","city":"Leeds","last_four":"4242"}`, kindsIn(seen))
	expect.Equal(t, true, strings.HasPrefix(gjson.Get(seen, "full_name").Str, gjson.Get(seen, "first_name").Str+" "))
	expect.Equal(t, h.shown("full_name", "张三"), gjson.Get(h.on("python").read(`{"full_name":"\u5f20\u4e09"}`), "full_name").Str)
}

func TestRestoringChangesNoSyntax(t *testing.T) {
	h := withPlaceholders(t)
	sql := func(shown string) string { return "where a = '" + strings.ReplaceAll(shown, "'", "''") + "'" }
	expect.Equal(t, "where a = 'O''Neill'", h.write(sql(h.shown("last_name", "O'Neill"))))
	expect.Equal(t, "where a = 'x'' or ''1''=''1'", h.write(sql(h.shown("street_address", "x' or '1'='1"))))
	expect.Equal(t, `1,"Smith, Alice"`, h.write(`1,"`+h.shown("full_name", "Smith, Alice")+`"`))

	name := gjson.Get(h.read(`{"full_name":"\u674e\u56db"}`), "full_name").Str
	for text, want := range map[string]string{`"1","§"`: `"1","李四"`, `where "a" = "§"`: `where "a" = "李四"`, `{"a":"§"}`: `{"a":"\u674e\u56db"}`} {
		expect.Equal(t, want, h.write(strings.ReplaceAll(text, "§", name)))
	}
	number := gjson.Get(h.read(`{"phone":13812345678}`), "phone").Raw
	expect.Equal(t, `{"to":13812345678}`, h.passed(call("sms", `{"to":`+number+`}`)).get("params.arguments").Raw)
}

func TestFilesGetTheirBytesBack(t *testing.T) {
	h := withPlaceholders(t)
	live := h.shown("email", "ann@example.com")
	for _, file := range []string{
		"DB_PASSWORD='pa$$ \"w0rd\"#1'\nURL=postgres://app:S3%40cr3t@db.internal/app\nLEVEL=info\n",
		"\ufefffull_name,password,phone,level\r\n\"Pat \"\"PJ\"\" O'Neill\",\"a,b;c$1\",+1 415 555 0134,info\r\n",
		"owner:\n  full_name: 'Pat O''Neill'\n  phone: 13812345678\npassword: \"a\\\"b: c\"\nlevel: info\n",
		`{"full_name": "\u5f20\u4e09", "b": {"full_name": "张三"}, "phone": 13812345678, "password": "a\/b\u0026\"c-w0rd", "level": "info"}`,
		"// JSON with comments\n{\n  \"password\": \"a\\\"b\\\\c-w0rd\", // old\n  \"full_name\": \"\\u738b\\u4e94\",\n  \"level\": \"info\",\n}\n",
		"Log:\n10:00 got {\"password\":\"a\\\"b-w0rd\",\"phone\":13812345678} in time\ninfo\n",
		`{"body": "{\"password\": \"a\\\"b-w0rd\", \"full_name\": \"\\u8d75\\u516d\"}", "level": "info"}`,
		`{"body": "{\"full_name\": \"\u0141ukasz w0rd\"}", "level": "info"}`,
		"<user><full_name>Pat O&apos;Neill</full_name><password>a&amp;b-w0rd</password></user>\ninfo",
		"Seen before: " + live + `, ` + strings.ToLower(live) + ", " + live[6:] + ", " + live[:12] + `, EMAIL\_483920175513 and info`,
	} {
		seen := h.read(file)
		expect.Lacks(t, seen, "w0rd", "Neill", "13812345678", "cr3t", live)
		expect.Equal(t, strings.Replace(file, "info", "warn", 1), h.write(strings.Replace(seen, "info", "warn", 1)), seen)
	}
}

func TestAnEditMayQuoteAnyLinesOfAFile(t *testing.T) {
	h := withPlaceholders(t)
	const file = "{\n  \"phone\": 13812345678,\n  \"password\": \"a\\\"b\\u0026-w0rd\",\n  \"level\": \"info\"\n}"
	seen := h.read(file)
	for _, part := range [][2]string{{`  "phone"`, `",`}, {`"phone"`, `"info`}, {`  "password"`, "}"}} {
		cut := func(text string) string {
			_, rest, _ := strings.Cut(text, part[0])
			return part[0] + rest[:strings.LastIndex(rest, part[1])+len(part[1])]
		}
		expect.Equal(t, cut(file), h.write(cut(seen)))
	}
}

func TestNoPlaceholderReachesAToolAsText(t *testing.T) {
	h := withPlaceholders(t)
	p := h.shown("email", "ann@example.com")
	digits := p[len("EMAIL_"):]
	for _, respelt := range []string{strings.ToLower(p), `EMAIL\_` + digits, "EMAIL-" + digits, "Email " + digits, "EMAIL" + digits} {
		expect.Equal(t, "to ann@example.com.", h.write("to "+respelt+"."), respelt)
	}
	wrong := p[:10] + string('0'+(p[10]-'0'+1)%10) + p[11:]
	for text, want := range map[string]string{
		digits: "Write it as " + p, "PHONE_" + digits: "Write it as " + p, wrong: "miscopied", p[:14]: "cut short", p + "7": "more than the 12",
		"EMAIL_810883051191": "not in the vault",
	} {
		expect.Contains(t, h.write("to "+text+"."), "refused: ", want)
	}
	expect.Contains(t, h.refusal(call("write", `{"n":`+digits+`}`)), "without its kind")
	expect.Equal(t, `{"ann@example.com":1}`, h.passed(call("write", `{"`+p+`":1}`)).get("params.arguments").Raw)
	expect.Lacks(t, string(h.passed(call("write", `{"to":"`+p+`"}`)).Body), digits)
	expect.Contains(t, serve(t, "mask: {use: builtin}").write(p), "no vault")
	expect.Equal(t, "Tracking ID 540934230326, ORDER_ID_4711", h.write("Tracking ID 540934230326, ORDER_ID_4711"))
}

func TestASecretWithSyntaxGoesBackOnlyWhereItIsSafe(t *testing.T) {
	e := withVault(t)
	h := serveText(t, rulesfile.Placeholders(), e)
	const secret = `a'b;$(c)`
	p := aPlaceholder.FindString(h.read("DB_PASSWORD=" + secret + "\n"))
	for _, text := range []string{"§", `{"pw": "§"}`, "# moved\nDB_PASSWORD=§"} {
		expect.Equal(t, strings.ReplaceAll(text, "§", secret), h.write(strings.ReplaceAll(text, "§", p)))
	}
	for _, text := range []string{"mysql -p§", "where a = '§'", `curl -d '{"pw": "§"}'`, "DB_PASSWORD=§ psql"} {
		expect.Contains(t, h.write(strings.ReplaceAll(text, "§", p)), "refused: ", "could break the text")
	}
	escaping := serveFile(t, file("meta", "{tools: write, restore: {path: $.text, escape: sql}}"), e)
	expect.Equal(t, `where a = 'a''b;$(c)'`, escaping.write("where a = '"+p+"'"))
}

func TestAnotherServerGetsOnlyTheKindsThatItIsAllowed(t *testing.T) {
	e := withVault(t)
	crm := serveText(t, rulesfile.Placeholders(), e).on("crm")
	email, password := crm.shown("email", "ann@example.com"), crm.shown("password", "hunter2xyz")
	expect.Contains(t, crm.on("mail").write(email), "refused: ", "--restore email")

	mail := serveFile(t, file("meta", "{tools: send, restore: {path: $.to, kinds: [email]}}"), e).on("mail")
	expect.Equal(t, "ann@example.com", mail.passed(call("send", `{"to":"`+email+`"}`)).get("params.arguments.to").Str)
	expect.Contains(t, mail.refusal(call("send", `{"to":"x","body":"`+email+`"}`)), "--restore email")
	expect.Contains(t, mail.refusal(call("send", `{"to":"`+password+`"}`)), "a secret that this server did not give")
	expect.Contains(t, mail.refusal(call("send", `{"to":"EMAIL`+password[len("SECRET"):]+`"}`)), "Write it as SECRET_")

	e.Extra = []*rulesfile.Block{expect.Must(rulesfile.RestoreBlock([]string{"email", "Name"}))}
	flagged := serveText(t, rulesfile.Placeholders(), e).on("mail")
	expect.Equal(t, "Dear ann@example.com", flagged.write("Dear "+email))
	expect.Contains(t, flagged.write(password), "refused: ")
}

func TestAnEchoGetsAPlaceholder(t *testing.T) {
	h := withPlaceholders(t)
	name := h.shown("first_name", "Will")
	// The proxy reports the request as it was rewritten.
	request := h.passed(call("greet", `{"who":"`+name+`"}`))
	seen := h.answer(request, "Greeted Will (WILL), and will again; see /u?n=Will")
	expect.Equal(t, "Greeted NAME (NAME), and will again; see /u?n=NAME", kindsIn(seen))
	expect.Contains(t, seen, "Greeted "+name)
}

func TestMemoryFollowsValuesWithoutTheirLabels(t *testing.T) {
	const passwords = "site,user,password\nshop.test,amy,hunter2xyz\nfiles.test,bob,minio\n"
	const diff = "@@ -2,2 +2,2 @@\n shop.test,amy,hunter2xyz\n-files.test,bob,minio\n+files.test,rob,minio\n"
	h := withPlaceholders(t)
	seen := h.read(passwords)
	expect.Lacks(t, h.on("git").read(diff), "hunter2xyz", "minio")
	expect.Contains(t, seen, gjson.Get(h.read(`[{"x":"hunter2xyz"}]`), "0.x").Str+"\n")
	expect.Equal(t, "image: minio/minio, as minio is fast", h.read("image: minio/minio, as minio is fast"))

	h.read(`{"full_name":"Ann Whitlock","dob":"1990-01-02"}`)
	expect.Equal(t, `{"shipped":"1990-01-02"}`, h.read(`{"shipped":"1990-01-02"}`))
	expect.Equal(t, "d: BIRTHDATE\nn: NAME NAME\n\nd: 1990-01-02\n", kindsIn(h.read("d: 1990-01-02\nn: Ann Whitlock\n\nd: 1990-01-02\n")))
	expect.Equal(t, `{"a":"NAME NAME","b":"BIRTHDATE"}`, kindsIn(h.read(`{"a":"Ann Whitlock","b":"1990-01-02"}`)))
}

func TestInputSchemasAdmitPlaceholdersAndKeepTheirChoices(t *testing.T) {
	const schema = `{"type":"object","properties":{"to":{"type":"string","format":"email","pattern":"@"},"phone":{"type":"integer"},` +
		`"limit":{"type":"integer","maximum":9},"state":{"type":"string","enum":["open","on hold"]},"link":{"type":"string","format":"uri"}},` +
		`"if":{"properties":{"state":{"const":"open"}}},"then":{"required":["to"]}}`
	got := withPlaceholders(t).post("POST_LIST_TOOLS", list(), reply(`{"tools":[{"name":"a","inputSchema":`+schema+`}]}`)).get("result.tools.0.inputSchema")
	expect.Equal(t, `{"type":"string"}`, got.Get("properties.to").Raw)
	expect.Contains(t, got.Get("properties.phone").Raw, "string")
	for _, kept := range []string{"properties.limit", "properties.state", "properties.link", "if", "then"} {
		expect.Equal(t, gjson.Get(schema, kept).Raw, got.Get(kept).Raw)
	}
}

func TestWithNoVaultMemoryIsBySessionOrElseByCaller(t *testing.T) {
	e := env(t)
	e.Memory = memory.New([]byte(rand.Text()))
	h := serveText(t, rulesfile.Builtin(), e)
	for _, name := range []string{"Mcp-Session-Id", "Authorization"} {
		h.answer(call("read", "", name, "one", "X-Request-Id", "1"), "password: hunter2xyz")
		expect.Contains(t, h.answer(call("grep", "", name, "one", "X-Request-Id", "2"), "3:hunter2xyz"), "3:SECRET_HIDDEN")
		expect.Contains(t, h.answer(call("grep", "", name, "other"), "3:hunter2xyz"), "3:hunter2xyz")
	}
}

func TestAGrepLineOfAPrivateKeyIsFollowed(t *testing.T) {
	h := withPlaceholders(t)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: []byte(strings.Repeat(rand.Text(), 6))}))
	expect.Equal(t, key, h.write(h.read(key)))
	expect.Equal(t, "id.pem:3:SECRET\n", kindsIn(h.read("id.pem:3:"+strings.Split(key, "\n")[2]+"\n")))
}
