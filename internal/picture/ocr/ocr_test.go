package ocr

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/screen"
)

func TestBordersAndDarkPanelsDoNotHideText(t *testing.T) {
	screen.NeedTesseract(t)
	img := screen.New(color.Black, color.White, "Account number\t00123456789", "").Image
	dark := screen.New(color.White, color.RGBA{20, 40, 90, 255}, "", "Home address\t12 Mill Lane").Image
	draw.Draw(img, image.Rect(0, 46, 800, 80), dark, image.Pt(0, 46), draw.Src)
	for _, rule := range []image.Rectangle{image.Rect(10, 18, 400, 19), image.Rect(10, 38, 400, 39), image.Rect(216, 18, 217, 39)} {
		draw.Draw(img, rule, image.Black, image.Point{}, draw.Src)
	}
	page, err := Read(t.Context(), img)
	expect.OK(t, err)
	got := map[string]bool{}
	for _, p := range page.Phrases {
		var words []string
		for _, w := range p.Words {
			words = append(words, w.Text)
		}
		got[strings.Join(words, " ")] = true
	}
	expect.Equal(t, map[string]bool{"Account number": true, "00123456789": true, "Home address": true, "12 Mill Lane": true}, got)
}

func TestWithoutTesseractTheErrorSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := Check(t.Context())
	if err == nil {
		t.Fatal("want an error")
	}
	expect.Contains(t, err.Error(), installCommand())
}

// standIn returns a tesseract that runs a shell script.
func standIn(t *testing.T, script string) *tesseract {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("there is no sh")
	}
	path := filepath.Join(t.TempDir(), "tesseract")
	expect.OK(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
	return &tesseract{path: path}
}

func TestAFailureIsNeverAnEmptyPage(t *testing.T) {
	img := screen.New(color.Black, color.White, "Alice Smith").Image
	for script, cause := range map[string]string{"echo Alice >&2; exit 3": "exit status 3", "exit 0": errOutput.Error()} {
		_, err := standIn(t, script).readPage(t.Context(), img)
		if err == nil {
			t.Fatalf("%s: want an error", script)
		}
		expect.Contains(t, err.Error(), cause)
		expect.Lacks(t, err.Error(), "Alice")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := standIn(t, "exec sleep 600").readPage(ctx, img); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a program that hangs gave %v", err)
	}
}

func TestAMissingLanguageStopsItToo(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(standIn(t, "echo eng").path))
	if err := Check(t.Context()); err == nil || !strings.Contains(err.Error(), "chi_sim") {
		t.Errorf("got %v", err)
	}
}

func TestItGetsOneThreadAndNoKeys(t *testing.T) {
	t.Setenv("MCPHOOK_KEY", "hunter2")
	environment, err := standIn(t, "env").run(t.Context(), nil)
	expect.OK(t, err)
	expect.Contains(t, string(environment), "OMP_THREAD_LIMIT=1")
	expect.Lacks(t, string(environment), "hunter2")
}

func TestAPictureOfSpecksIsRefused(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 2000, 2000))
	for i := range 500 * 500 {
		img.Set(i%500*4, i/500*4, color.White)
	}
	if _, err := new(tesseract).readPage(t.Context(), img); !errors.Is(err, ErrTooBusy) {
		t.Errorf("got %v", err)
	}
}
