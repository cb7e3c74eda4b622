package judge

import "github.com/mcphook/mcphook/internal/recognise/lexicon"

// A veto spares a value that plainly is something else, whatever its label or its score.
type veto struct {
	name    string
	kinds   []lexicon.Kind
	applies func(*candidate) bool
	// Examples, parted by " | ", of values of the first kind that it spares, and that nothing spares.
	// What follows "…" is the rest of the line.
	spares, masks string
}

const (
	phone     = lexicon.Phone
	mail      = lexicon.Email
	address   = lexicon.Address
	name      = lexicon.Name
	id        = lexicon.ID
	bank      = lexicon.Bank
	secret    = lexicon.Secret
	birthdate = lexicon.Birthdate
	handle    = lexicon.Handle
	plate     = lexicon.Plate
)

func kinds(all ...lexicon.Kind) []lexicon.Kind { return all }

var vetoes = []veto{
	{
		"a placeholder", kinds(secret, name, address, handle), isPlaceholder,
		"null | N/A | ${DB_PASSWORD} | {{ .Values.key }} | <your key> | $TOKEN | %s | YOUR_API_KEY_HERE | xxxxxxxx | Bearer <token> | Bearer | arn:aws:kms:key/1",
		"hunter2 | $2a$10$abc | <3you2 | ${DB:kettle2048}",
	},
	{
		"an expression", kinds(secret, name, address, handle), isExpression,
		`getenv("X") | req.body.password | os.environ["X"] | Codec.forName(kind).decode(blob) | z.Optional<z.String>`, "my.dog.rex9 | ab(12 | kite<2048",
	},
	{
		"a pattern", kinds(secret, id, phone, bank, plate, birthdate), isPattern,
		`^\d{6}$ | ([0-9]{6})`, `a\d[1`,
	},
	{
		"a message or a description", kinds(secret, name, address, handle, id, bank), isSentence,
		"is too short | The key to use | 必填。应用的密钥 | הסיסמה שגויה", "correct horse battery staple",
	},
	{
		"the field's own name", kinds(secret, name, address), isFieldName,
		"Password | New password | DB_PASSWORD | X-Api-Key | Contraseña | Neues Passwort", "password | Password123 | mysecret | SuperSecret | my_secret_password | Password!",
	},
	{
		"too few digits", kinds(phone, id, bank, birthdate, plate), hasTooFewDigits,
		"iPhone 15 | N/A | 48213", "555-0101 | home-2048173 | 138_2048_1735",
	},
	{
		"a date or a measure", kinds(phone, id, bank, handle), isMeasure,
		"2024-01-01 | 0.4523456 | 1200.505", "06.20481735 | 555.0101 | 13812345678.0",
	},
	{
		"a reference to an object", kinds(bank, id, phone, birthdate, plate), isReference,
		"ba_1PgagAB7WZ01zgkW123 | https://example.com/123456 | 550e8400-e29b-41d4-a716-446655440000", "NL91 ABNA 0417 1643 00",
	},
	{
		"an email address", kinds(name, phone, address, id, bank, handle), isEmailAddress,
		"li@example.com", "Li Wei",
	},
	{
		"no mailbox", kinds(mail), lacksMailbox,
		"enabled | is invalid | @", "li@example.com | n.quill at example dot org | li[at]example.com",
	},
	{
		"a machine's address", kinds(address), isMachineAddress,
		"127.0.0.1:8080 | 0xab12 | aa:bb:cc:dd:ee:ff | https://example.com | db.local | minikube | Sheet1!A1 | 400017 | /run/app.sock",
		"An der Mühle 5 | Stargatan | 马当路190号 | A-1203 | 12+Main+St",
	},
	{
		"only a region", kinds(address), isRegion,
		"苏州市 | 北京 | 浙江省杭州市西湖区", "阳光花园小区 | 杭州市文三路",
	},
	{
		"an organisation", kinds(name), isOrganisation,
		"Acme Inc. | Acme B.V. | 某某科技有限公司 | 某某公司/测试", "Ann Bankole | 张中心",
	},
	{
		"an identifier", kinds(name), isIdentifier,
		"#1001 | octocat/hello | https://example.com/u/7 | U023BECGF4", "du Marché | LI/MING | Nora Quill https://example.com/u/7",
	},
	{
		"a file or a version", kinds(secret, handle), isFileOrVersion,
		"/run/secrets/db | ./key | chain.pem | ^0.5.0 | ab", "/green/kettle | /k3Jx9+a/b",
	},
	{
		"no account", kinds(handle), isNoAccount,
		"enable | https://t.me/project", "lqy_2048 | 20481735",
	},
	{
		"a coin's address", kinds(secret), func(c *candidate) bool { return !c.Firm && len(c.value) == 42 && c.value[:2] == "0x" },
		"0xdac17f958d2ee523a2206206994597c13d831ec7… ", "0xdac17f958d2ee523… ",
	},
	{
		"the name or version of a secret", kinds(secret), func(c *candidate) bool { return c.Loose && (isVersion(c) || isSecretName(c)) },
		"staff-htpasswd | /billing/app | vault://prod/db | 27.2 | cpython@3.11.4 | npm:^0.5.0", "hunter2 | s3cr3t-value-9 | 24.6c5e1ff107f0",
	},
	{
		"the start of a sentence", kinds(name, secret), runsOn,
		"Great…, thanks a lot | Where…?", "Jane Roe… called",
	},
}

// vetoesFor lists the vetoes by kind.
var vetoesFor = func() (all [lexicon.Kinds][]*veto) {
	for i := range vetoes {
		for _, kind := range vetoes[i].kinds {
			all[kind] = append(all[kind], &vetoes[i])
		}
	}
	return all
}()
