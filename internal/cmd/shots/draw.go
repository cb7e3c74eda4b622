package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"image/jpeg"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

//go:embed pages/texts.js
var findTexts string

// A text is a planted value, or other words if it has no kind.
type text struct {
	Kind, Text string
	Boxes      [][4]int // left, top, right and bottom of each of its lines
}

// drawAll leaves four files for each page: the screenshot to mask, the page without loss, the page
// without its letters, and the places of its texts.
func drawAll(ctx context.Context, pages []page, dir string) error {
	ctx, cancel := chromedp.NewExecAllocator(ctx,
		chromedp.StartTimeout(time.Minute), chromedp.Flag("headless", true), chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("no-first-run", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	for _, p := range pages {
		base := filepath.Join(dir, p.name)
		if old, _ := os.ReadFile(base + ".html"); string(old) == p.html {
			continue
		}
		if err := p.draw(ctx, base); err != nil {
			return err
		}
		if err := os.WriteFile(base+".html", []byte(p.html), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (p page) draw(ctx context.Context, base string) error {
	err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 720, chromedp.EmulateScale(p.scale)),
		chromedp.Navigate("data:text/html;charset=utf-8,"+url.PathEscape(p.html)))
	if err != nil {
		return err
	}
	whole, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	texts, err := chromedp.Run(ctx, chromedp.Evaluate[[]text](findTexts))
	if err != nil {
		return err
	}
	blank, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	shot, err := p.compress(whole)
	places, _ := json.Marshal(texts)
	return errors.Join(err, os.WriteFile(base+p.extension(), shot, 0o644), os.WriteFile(base+".whole.png", whole, 0o644),
		os.WriteFile(base+".blank.png", blank, 0o644), os.WriteFile(base+".json", places, 0o644))
}

func (p page) compress(shot []byte) ([]byte, error) {
	if !p.jpeg {
		return shot, nil
	}
	img, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, img, &jpeg.Options{Quality: 80})
	return out.Bytes(), err
}
