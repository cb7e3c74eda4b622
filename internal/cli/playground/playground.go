// Package playground serves a page on which to try rules against a sample.
// It masks with a throwaway key, reads no environment and writes no file.
package playground

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

//go:embed page
var page embed.FS

type playground struct {
	env     rulesfile.Env // made once, so that tokens stay the same while typing
	sample  string
	rules   atomic.Pointer[rulesfile.Text] // as they were when the page was last loaded
	rereads bool
}

// New returns the page's handler. It has no authentication, so serve it on loopback only.
func New(start Start) (http.Handler, error) {
	p := &playground{env: rulesfile.Offline(), sample: string(start.Sample), rereads: isInFile(start.Rules)}
	if _, err := p.open(start.Rules); err != nil {
		return nil, err
	}
	e := echo.New()
	e.Pre(guard)
	e.StaticFS("/", echo.MustSubFS(page, "page"))
	e.GET("/start", func(c echo.Context) error {
		opened, err := p.reopen()
		return reply(c, opened, err)
	})
	e.POST("/preview", handler(p.preview))
	e.POST("/menu", handler(p.menu))
	e.POST("/rule", handler(p.addRule))
	return e, nil
}

// JSON may take six bytes to spell one.
const maxRequestBytes = 8 * maxDraftBytes

func handler[Request interface{ isTooLarge() bool }, Answer any](answer func(context.Context, Request) (Answer, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var request Request
		err := json.NewDecoder(http.MaxBytesReader(c.Response(), c.Request().Body, maxRequestBytes)).Decode(&request)
		if _, cut := errors.AsType[*http.MaxBytesError](err); cut || request.isTooLarge() {
			return echo.NewHTTPError(http.StatusRequestEntityTooLarge, errTooLarge.Error())
		} else if err != nil {
			return echo.NewHTTPError(http.StatusBadRequest, "the request is not the JSON that the page sends")
		}
		answered, err := answer(c.Request().Context(), request)
		return reply(c, answered, err)
	}
}

func reply[Answer any](c echo.Context, answer Answer, err error) error {
	if err != nil {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, err.Error())
	}
	return c.JSON(http.StatusOK, answer)
}

// text is sealed, since whoever can open the page could otherwise probe any file with words_file, or any host with presidio.
func (p *playground) text(rules string) rulesfile.Text {
	start := p.rules.Load()
	return rulesfile.Text{Name: "rules", Data: []byte(rules), Lists: start.Lists, Analyzers: start.Analyzers, Sealed: true}
}
