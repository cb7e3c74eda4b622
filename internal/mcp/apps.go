package mcp

import (
	"mime"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// An MCP App is a web page that a client reads as a resource and runs, to show a tool's results. The page is a
// program, which a mask would break, and the results reach it in messages of their own, which are masked.

const appScheme = "ui://"

// toolAppMeta is how a tool's definition points to its app.
var toolAppMeta = shape{"ui": of(shape{"resourceUri": appURI, "visibility": each(word)}), "ui/resourceUri": appURI}

// appMeta says what the client must let the page do.
var appMeta = shape{"_meta": of(metaShape.with(shape{"ui": of(shape{
	"csp": named(each(word)), "permissions": named(of(shape{})), "domain": word, "prefersBorder": figure,
})}))}

var (
	listedAppShape = resourceShape.with(appMeta)
	appShape       = contentsShape.with(appMeta).with(shape{"text": word, "blob": word})
)

func appURI(_ *walk, n, _ *jsontree.Node) bool { return strings.HasPrefix(n.Text(), appScheme) }

// isApp takes a resource or its contents.
func (w *walk) isApp(resource *jsontree.Node) bool {
	w.open(resource)
	if !appURI(w, resource.Get("uri"), resource) || Ambiguous(resource, "uri", "mimeType") {
		return false
	}
	mediaType, parameters, _ := mime.ParseMediaType(resource.Get("mimeType").Text())
	return mediaType == "text/html" && parameters["profile"] == "mcp-app"
}

func listedResource(w *walk, n, _ *jsontree.Node) bool {
	if w.isApp(n) {
		return w.object(n, listedAppShape)
	}
	return w.object(n, resourceShape)
}

// readContents is what resources/read returns. A page inside a tool's result is not this: it is made for
// that call, with its data.
func readContents(w *walk, n, _ *jsontree.Node) bool {
	if !w.appsAreData && w.isApp(n) {
		return w.object(n, appShape)
	}
	return w.object(n, contentsShape)
}
