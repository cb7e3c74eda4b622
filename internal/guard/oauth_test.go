package guard_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcphook/mcphook/internal/fake/orderdesk"
	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// newIssuer is an authorization server whose tokens are the resource that they were asked for.
func newIssuer(t *testing.T) string {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/token" {
			_ = json.NewEncoder(w).Encode(map[string]string{"access_token": r.FormValue("resource"), "token_type": "Bearer"})
			return
		}
		self := "http://" + r.Host
		_ = json.NewEncoder(w).Encode(oauthex.AuthServerMeta{
			Issuer: self, AuthorizationEndpoint: self + "/authorize", TokenEndpoint: self + "/token", CodeChallengeMethodsSupported: []string{"S256"},
		})
	}))
}

func TestAClientLogsInWhenTheServerAdvertisesTheGuardsURL(t *testing.T) {
	const metadataPath = "/.well-known/oauth-protected-resource/mcp"
	front := httptest.NewUnstartedServer(nil)
	public := "http://" + front.Listener.Addr().String()
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		if token != public+"/mcp" {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
	}
	upstream := http.NewServeMux()
	upstream.Handle("/mcp", auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{ResourceMetadataURL: public + metadataPath})(orderdesk.Handler()))
	upstream.Handle(metadataPath, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: public + "/mcp", AuthorizationServers: []string{newIssuer(t)},
	}))
	front.Config.Handler = expect.Must(newGuard(guard.Options{}, stars).HTTP(t.Context(), guard.HTTPOptions{Upstream: serve(t, upstream) + "/mcp"}))
	front.Start()
	defer front.Close()

	login := expect.Must(auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: "test"}, RedirectURL: public + "/unused",
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			return &auth.AuthorizationResult{Code: "code", State: expect.Must(url.Parse(args.URL)).Query().Get("state")}, nil
		},
	}))
	transport := &mcp.StreamableClientTransport{Endpoint: public + "/mcp", OAuthHandler: login}
	session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))
	defer session.Close()
	expect.Equal(t, "get_order", expect.Must(session.ListTools(t.Context(), nil)).Tools[0].Name)
}

func TestMetadataIsFoundUnderEitherPathByBrowsersToo(t *testing.T) {
	const metadataPath = "/.well-known/oauth-protected-resource"
	url := newGuard(guard.Options{}).overHTTP(t, guard.HTTPOptions{Tokens: []string{"secret"}}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		answering(http.StatusOK, "application/json", r.URL.Path)(w, r)
	}))
	base := strings.TrimSuffix(url, guard.Path) + metadataPath
	for _, resource := range []string{"", "/mcp", "/api/mcp"} {
		expect.Equal(t, metadataPath+resource, ask(t, http.MethodGet, base+resource, "").body)
		preflight := ask(t, http.MethodOptions, base+resource, "", "Origin: http://localhost:6274")
		expect.Equal(t, "*", preflight.header.Get("Access-Control-Allow-Origin"), resource)
	}
	expect.Equal(t, http.StatusNotFound, ask(t, http.MethodGet, base+"/other", "").status)
}
