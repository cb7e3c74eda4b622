package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRemovedLeavesALongestCommonSubsequence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() []string {
		words := make([]string, random.IntN(12))
		for i := range words {
			words[i] = string(rune('a' + random.IntN(4)))
		}
		return words
	}
	for range 3000 {
		a, b := draw(), draw()
		kept := slices.Clone(a)
		for _, i := range slices.Backward(removed(a, b)) {
			kept = slices.Delete(kept, i, i+1)
		}
		if want := longestCommon(a, b); len(kept) != want || longestCommon(kept, b) != want {
			t.Fatalf("of %v and %v it keeps %v, but %d words are common", a, b, kept, want)
		}
	}
}

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		above := slices.Clone(row)
		for j, y := range b {
			if row[j+1] = max(row[j], above[j+1]); x == y {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

// labelled makes a sample in which each copy of a text has a label.
func labelled(text string, kinds map[string]string) sample {
	s := sample{Start: 100, Labels: map[string][]span{}}
	for value, kind := range kinds {
		for i := range len(text) {
			if strings.HasPrefix(text[i:], value) {
				s.Labels[kind] = append(s.Labels[kind], span{s.Start + i, s.Start + i + len(value)})
			}
		}
	}
	return s
}

func TestJudge(t *testing.T) {
	const reply = `{"to": "Ada King", "tel": 13812345678, "login": "aking", "note": "Ask\nAda King now", "who": "张三", "sku": "A7"}`
	s := labelled(reply, map[string]string{"Ada King": "name", "张三": "name", "13812345678": "phone", "aking": either})
	right := strings.NewReplacer("Ada King", "A*", "13812345678", `"138****5678"`, "张三", "张*").Replace(reply)
	for _, c := range []struct {
		name, masked   string
		leaks, changes int
		broken         bool
	}{
		{name: "nothing masked", masked: reply, leaks: 3},
		{name: "all masked", masked: right},
		{name: "a login may go", masked: strings.Replace(right, "aking", "***", 1)},
		{name: "one copy left", masked: strings.Replace(right, "A*", "Ada King", 1), leaks: 1},
		{name: "a surname left", masked: strings.ReplaceAll(right, "A*", "A* King"), leaks: 1},
		{name: "a harmless value", masked: strings.Replace(right, "A7", "***", 1), changes: 1},
		{name: "a word beside a name", masked: strings.Replace(right, " now", "", 1), changes: 1},
		{name: "bad syntax", masked: strings.Replace(right, `"138****5678"`, "138****5678", 1), broken: true},
	} {
		var got tally
		got.add(judge(s, reply, c.masked))
		if got.masked != (share{3 - c.leaks, 3}) || got.harmed != (share{c.changes, 2}) {
			t.Errorf("%s: masked %v, changed %v", c.name, got.masked, got.harmed)
		}
		if (got.broken.count == 1) != c.broken {
			t.Errorf("%s: broken %v", c.name, got.broken)
		}
	}
	if !judge(sample{}, "a = b\n", "a = 'b'\n").isWrong() {
		t.Error("a change of punctuation alone is not counted")
	}
}

func TestASampleIsReadFromItsCommit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this needs git")
	}
	clones := t.TempDir()
	clone, manifest := filepath.Join(clones, "acme", "mail"), filepath.Join(clones, "manifest.json")
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", clone, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.MkdirAll(clone, 0o700); err != nil {
		t.Fatal(err)
	}
	write(filepath.Join(clone, "a.txt"), "skip\nAda, Bob\nLeeds\n")
	git("init")
	git("add", ".")
	git("commit", "--no-gpg-sign", "-m", "Add a mail")
	write(filepath.Join(clone, "a.txt"), "edited since")
	write(manifest, fmt.Sprintf(`[{"repository": "acme/mail", "commit": %q, "samples": [
		{"path": "a.txt", "start": 5, "end": 20, "labels": {"name": [[5, 8], [10, 13]]}}]}]`, git("rev-parse", "HEAD")))

	mask := func(_ context.Context, text string) (string, error) {
		return strings.NewReplacer("Ada", "A*", "Leeds", "L*").Replace(text), nil
	}
	var out strings.Builder
	c := cli{Manifests: []string{manifest}, Clones: clones, List: true}
	if err := c.run(t.Context(), mask, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`missed name "Bob"`, `changed "Leeds"`, "50.0% (1/2)"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
	c.Clones = t.TempDir()
	if err := c.run(t.Context(), mask, &out); err == nil || !strings.Contains(err.Error(), "should be a clone") {
		t.Errorf("without the clone: %v", err)
	}
}

func TestLabelsLieInTheirSamples(t *testing.T) {
	manifests, _ := filepath.Glob("*/*.json")
	if len(manifests) == 0 {
		t.Fatal("no manifests")
	}
	parts := map[string]string{}
	for _, manifest := range manifests {
		samples, err := readManifest(manifest)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range samples {
			if part, seen := parts[s.Repository]; seen && part != filepath.Dir(manifest) {
				t.Errorf("%s is in two parts", s.Repository)
			}
			parts[s.Repository] = filepath.Dir(manifest)
			for _, spans := range s.Labels {
				for _, at := range spans {
					if !slices.IsSorted([]int{s.Start, at[0], at[1] - 1, s.End - 1}) {
						t.Errorf("%s has the label %v", s, at)
					}
				}
			}
		}
	}
}

func TestACellIsNotBlamedForTheSameWordInItsNeighbour(t *testing.T) {
	for _, w := range compare("12 Mill Road,Mill,1", "ADDRESS_HIDDEN,Mill,1") {
		if want := w.span[0] < len("12 Mill Road"); w.changed != want {
			t.Errorf("%q at %d: changed is %v", w.text, w.span[0], w.changed)
		}
	}
}
