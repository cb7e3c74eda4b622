package vault

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

func sampleKeys() *maskers.Keys {
	return expect.Must(maskers.ParseKeys("0123456789abcdef0123456789abcdef"))
}

// storedSample returns a copy of a vault that the first release with one wrote, with its records not yet expired.
func storedSample(t *testing.T) (path string) {
	path = filepath.Join(t.TempDir(), "vault.db")
	expect.OK(t, os.WriteFile(path, expect.Must(os.ReadFile("testdata/v1.db")), 0o600))
	db := expect.Must(sql.Open("sqlite", path))
	defer db.Close()
	expect.Must(db.Exec("update records set expires = unixepoch() + 3600"))
	return path
}

func TestFormatOneStillOpens(t *testing.T) {
	opened := expect.Must(Open(t.Context(), storedSample(t), sampleKeys()))
	defer opened.Close()
	expect.Equal(t, "Mail ann@example.com (张三, 13812345678): hunter2xyz. EMAIL_810883051190 NAME_810883051191",
		expect.Must(opened.Reveal(t.Context(), `Mail EMAIL\_810883051191 (NAME_636153295662, PHONE_312594671117): SECRET_614751796278. EMAIL_810883051190 NAME_810883051191`)))

	v := (*vault.Vault)(opened)
	l := expect.Must(v.Look(t.Context(), "crm", []placeholder.Number{636153295662, 312594671117}))
	expect.OK(t, l.Ask(t.Context(), []vault.Question{{Number: 636153295662}}))
	expect.Equal(t, `\u5f20\u4e09`, l.Spelling(636153295662))
	expect.Equal(t, true, l.Entry(312594671117).Number && l.Entry(312594671117).Given)

	batch := expect.Must(v.Begin(t.Context(), "crm"))
	expect.Equal(t, 810883051191, batch.Add(vault.Value{Kind: placeholder.KindOf("email"), Text: "ann@example.com"}, vault.Spelling{}))
	var remembered string
	v.Memories()[0].Recall(0, "x hunter2xyz", nil, func(_, _ int, kind placeholder.Kind) { remembered = kind.String() })
	expect.Equal(t, "secret", remembered)
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	for location, want := range map[string]string{
		"":                           "no file or URL",
		"valkey://:pa55word@host":    "must start with redis://",
		"redis://:pa55word%zz@host/": "percent-encoded",
		t.TempDir():                  "is a folder",
	} {
		_, err := Open(t.Context(), location, sampleKeys())
		expect.Contains(t, fmt.Sprint(err), want)
		expect.Lacks(t, fmt.Sprint(err), "pa55word")
	}
}

func TestOtherPackagesLinkNoDatabase(t *testing.T) {
	imports := expect.Must(exec.Command("go", "list", "-deps", "..", "../rules", "../service", "../hooktest", "../../maskers").Output())
	expect.Contains(t, string(imports), "mcphook/internal/vault\n")
	expect.Lacks(t, string(imports), "modernc.org", "redis")
}
