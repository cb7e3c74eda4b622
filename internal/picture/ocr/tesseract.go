package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	english = "eng"
	chinese = "chi_sim"

	// Page segmentation modes. The first is the more exact, but takes some short bold words for pictures.
	oneLine = "7"
	rawLine = "13"
)

type tesseract struct{ path string }

// Check returns an error that says how to install tesseract, unless it is on PATH and works.
func Check(ctx context.Context) error {
	_, err := find(ctx)
	return err
}

func find(ctx context.Context) (*tesseract, error) {
	path, err := exec.LookPath("tesseract")
	if err != nil {
		return nil, fmt.Errorf("tesseract is not on PATH; install it with: %s", installCommand())
	}
	t := &tesseract{path: path}
	listed, err := t.run(ctx, nil, "--list-langs")
	languages := strings.Fields(string(listed))
	// Without Chinese, some of it would be read as confident English, and so be left to show.
	if err != nil || !slices.Contains(languages, english) || !slices.Contains(languages, chinese) {
		return nil, fmt.Errorf("%s does not run, or lacks the languages eng and chi_sim; install it with: %s", path, installCommand())
	}
	return t, nil
}

func installCommand() string {
	switch runtime.GOOS {
	case "darwin":
		return "brew install tesseract tesseract-lang"
	case "windows":
		return "winget install UB-Mannheim.TesseractOCR --interactive, and tick Chinese (Simplified)"
	}
	return "sudo apt-get install tesseract-ocr tesseract-ocr-chi-sim"
}

// run uses pipes, so that no picture is ever on disk.
func (t *tesseract) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, t.path, args...)
	cmd.Stdin = bytes.NewReader(input)
	cmd.WaitDelay = time.Second
	// Its threads spin while they wait, which makes it many times slower on a busy machine.
	cmd.Env = []string{"OMP_THREAD_LIMIT=1"}
	// The rest of the environment holds keys, which it has no use for.
	for _, name := range []string{"PATH", "TESSDATA_PREFIX", "LD_LIBRARY_PATH", "SYSTEMROOT"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, fmt.Errorf("tesseract failed: %w", err)
	}
	return out, nil
}

var errOutput = errors.New("tesseract did not report on every line")

// read returns the words of each strip.
func (t *tesseract) read(ctx context.Context, strips []strip, language, mode string) ([][]Word, error) {
	if len(strips) == 0 {
		return nil, nil
	}
	table, err := t.run(ctx, encodeTIFF(strips), "stdin", "stdout", "-l", language, "--psm", mode, "--dpi", "300",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
	if err != nil {
		return nil, err
	}
	const level, page, left, width, confidence, text = 0, 1, 6, 8, 10, 11
	words, pages := make([][]Word, len(strips)), 0
	for line := range strings.Lines(string(table)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if len(cells) <= text {
			continue
		}
		number := func(column int) int {
			n, _ := strconv.ParseFloat(cells[column], 64)
			return int(n)
		}
		if cells[level] == "1" {
			pages++
		}
		i, word := number(page)-1, strings.TrimSpace(cells[text])
		if cells[level] != "5" || word == "" {
			continue
		}
		if i < 0 || i >= len(strips) {
			return nil, errOutput
		}
		words[i] = append(words[i], Word{word, strips[i].x(number(left)), strips[i].x(number(left) + number(width)), number(confidence)})
	}
	if pages != len(strips) {
		return nil, errOutput
	}
	return words, nil
}
