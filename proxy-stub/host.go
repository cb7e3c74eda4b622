package main

import (
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// refuseOtherHosts keeps a web page from reaching a loopback server through DNS rebinding. The
// upstream cannot check for itself, since it gets its own Host.
func refuseOtherHosts(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !isLoopback(c.Request().Host) {
			return c.String(http.StatusForbidden, "on loopback, the Host must be localhost or a loopback address\n")
		}
		return next(c)
	}
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
