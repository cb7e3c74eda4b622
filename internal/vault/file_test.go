package vault_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/sqlite"
)

func TestTheFileIsPrivateAndHoldsNoValueInClear(t *testing.T) {
	folder := t.TempDir()
	giveOne(t, fileSite(filepath.Join(folder, "vault.db")).open(t, "a"), "crm", secret("hunter2xyz"))
	for _, file := range expect.Must(os.ReadDir(folder)) {
		expect.Lacks(t, string(expect.Must(os.ReadFile(filepath.Join(folder, file.Name())))), "hunter2xyz")
		if runtime.GOOS != "windows" {
			expect.Equal(t, 0o600, expect.Must(file.Info()).Mode().Perm(), file.Name())
		}
	}
}

func TestAFullFileRefusesUntilItIsCleared(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vault.db")
	v := site(func() vault.Store { return expect.Must(sqlite.Open(t.Context(), path, 64<<10)) }).open(t, "a")
	first := giveOne(t, v, "crm", secret("hunter2xyz"))
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		_, err = give(t.Context(), v, "crm", vault.Spelling{}, secret(strings.Repeat(fmt.Sprint(i), 500)))
	}
	expect.Equal(t, true, errors.Is(err, vault.ErrFull) && errors.Is(v.Check(t.Context()), vault.ErrFull))
	expect.Equal(t, "hunter2xyz", look(t, v, "crm", first))
	expect.OK(t, v.Clear(t.Context()))
	expect.OK(t, v.Check(t.Context()))
}

func TestADeletedFileRefuses(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be deleted")
	}
	path := filepath.Join(t.TempDir(), "vault.db")
	v := fileSite(path).open(t, "a")
	expect.OK(t, os.Remove(path))
	_, err := give(t.Context(), v, "crm", vault.Spelling{}, secret("hunter2xyz"))
	expect.Contains(t, fmt.Sprint(err), "deleted")
	expect.Contains(t, fmt.Sprint(v.Check(t.Context())), "deleted")
}

const writerVariable = "VAULT_TEST_WRITER"

// TestWriter is a process of TestTwelveProcessesAreKilledAndNothingShownIsLost. It shows each number once it is committed.
func TestWriter(t *testing.T) {
	name, path, isWriter := strings.Cut(os.Getenv(writerVariable), " ")
	if !isWriter {
		t.Skip("only another test runs this")
	}
	v := fileSite(path).open(t, "a")
	for i := 0; ; i++ {
		own, shared := fmt.Sprintf("value-%s-%d", name, i), fmt.Sprintf("shared-%d", i)
		numbers := expect.Must(give(context.Background(), v, name, vault.Spelling{}, secret(own), secret(shared)))
		if _, err := fmt.Printf("%d %s\n%d %s\n", numbers[0], own, numbers[1], shared); err != nil {
			return
		}
	}
}

func TestTwelveProcessesAreKilledAndNothingShownIsLost(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vault.db")
	shown := make([][]string, 12)
	var writers sync.WaitGroup
	for i := range shown {
		writer := exec.Command(os.Args[0], "-test.run=^TestWriter$")
		writer.Env, writer.Stderr = append(os.Environ(), fmt.Sprintf("%s=%d %s", writerVariable, i, path)), os.Stderr
		lines := bufio.NewScanner(expect.Must(writer.StdoutPipe()))
		expect.OK(t, writer.Start())
		writers.Go(func() {
			for lines.Scan() {
				if shown[i] = append(shown[i], lines.Text()); len(shown[i]) == 10+3*i {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
		})
	}
	writers.Wait()
	v := fileSite(path).open(t, "a")
	for i, lines := range shown {
		expect.Equal(t, true, len(lines) >= 10, "a writer failed")
		for _, line := range lines {
			var (
				n     placeholder.Number
				value string
			)
			expect.Must(fmt.Sscan(line, &n, &value))
			expect.Equal(t, value, look(t, v, fmt.Sprint(i), n))
		}
	}
}
