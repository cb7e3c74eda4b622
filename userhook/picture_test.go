package main

import (
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcphook/mcphook/internal/testkit/screen"
)

func TestPictures(t *testing.T) {
	screen.NeedTesseract(t)
	s := screen.New(color.Black, color.White, "Funk\tWrite to tfunk@example.org", "Status\tShipped")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/pictures", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ONLY_USERHOOK", filepath.SplitList(env.Getenv("PATH"))[0])
			return os.WriteFile(filepath.Join(env.WorkDir, "shot.png"), s.PNG(), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fate": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := s.Fate([]byte(ts.ReadFile("stdout")), args[0]); got != args[1] {
					ts.Fatalf("it is %s", got)
				}
			},
		},
	})
}
