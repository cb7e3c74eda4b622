package writeback_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/policy/writeback"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
)

var realFiles = flag.String("files", filepath.Join(build.Default.GOROOT, "src", "crypto", "tls"), "folders of real files to mask and write back, separated as in PATH")

// textFiles calls visit for each UTF-8 file that an agent might read whole.
func textFiles(visit func(path, text string)) {
	const largest = 256 << 10
	for _, folder := range filepath.SplitList(*realFiles) {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || expect.Must(entry.Info()).Size() > largest {
				return nil //nolint:nilerr // what cannot be read is no sample
			}
			if data, err := os.ReadFile(path); err == nil && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
				visit(path, string(data))
			}
			return nil
		})
	}
}

// holdsMask is looser than the check, and written apart from it.
var holdsMask = regexp.MustCompile(`_HIDDEN|\*{4}[\dA-Z .-]{4}|\*{3}@|\p{Han}\*{4}|hash_[0-9a-f]{16}|\pL\*|[a-z2-7]{20}`)

func TestOnRealFilesNoMaskedLineIsAccepted(t *testing.T) {
	builtin := maskers.Builtin()
	check := writeback.New(t.Context(), builtin.Rules(), nil)
	var files, changedFiles, changedLines, refusedAsTheyWere int
	textFiles(func(path, text string) {
		files++
		if _, err := check.Rewrite(t.Context(), [][]byte{content(text)}); err != nil {
			refusedAsTheyWere++
			found := err.(*writeback.Found) //nolint:errorlint // it is not wrapped
			t.Logf("%s holds %s", path, found.Mask)
			if !holdsMask.MatchString(text) {
				t.Errorf("%s is refused, and holds no mask", path)
			}
		}
		var masked string
		expect.OK(t, json.Unmarshal(expect.Must(builtin.Apply(t.Context(), expect.Must(json.Marshal(text)))), &masked))
		if masked == text {
			return
		}
		if changedFiles++; !refuses(t, check, content(masked)) {
			t.Errorf("%s is accepted with its masks", path)
		}
		original := map[string]bool{}
		for line := range strings.Lines(text) {
			original[line] = true
		}
		for line := range strings.Lines(masked) {
			if original[line] {
				continue
			}
			if changedLines++; !refuses(t, check, content(line)) {
				t.Errorf("%s: this line is accepted alone: %.300s", path, line)
			}
		}
	})
	if files == 0 {
		t.Skip("there are no files in", *realFiles)
	}
	t.Logf("%d files, of which %d are refused as they were; %d lines changed in %d files", files, refusedAsTheyWere, changedLines, changedFiles)
	expect.Equal(t, true, changedLines > 0, "the files hold something to mask")
}
