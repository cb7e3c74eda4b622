package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"golang.org/x/net/http/httpguts"

	"github.com/mcphook/mcphook/internal/cli/deploy/cloud"
)

// ClientKeyVariable holds the key that MCP clients send to the tool.
const ClientKeyVariable = "MCPHOOK_CLIENT_KEY"

const (
	shortestClientKey = 16
	newKeyAdvice      = "To have deploy create the credential, set " + ClientKeyVariable + " to a key from `userhook keygen`."
)

func (s Spec) checkCredential() error {
	// The name is not quoted, in case it is the key by mistake.
	if ok, _ := regexp.MatchString(`^([A-Za-z_][\w-]{0,63})?$`, s.Credential); !ok || s.Credential != "" && s.Credential == s.ClientKey {
		return errors.New("--credential takes a name, not a key: 1 to 64 letters, digits, _ or -, starting with a letter or _")
	}
	if !httpguts.ValidHeaderFieldValue(s.ClientKey) {
		return fmt.Errorf("%s holds a line break or another control character", ClientKeyVariable)
	}
	return nil
}

// lookUpCredential finds the credential that the spec names, or else the one that the tool has.
func (r *run) lookUpCredential(ctx context.Context) error {
	name, given := cmp.Or(r.spec.Credential, r.stored.Credential), r.spec.Credential != ""
	if name == "" {
		return nil
	}
	r.result.Credential = name
	credential, err := r.cloud.GetCredential(ctx, name)
	e, _ := errors.AsType[*cloud.Error](err)
	switch {
	case !given && credential == nil && (err == nil || e != nil && e.Status == http.StatusForbidden):
		return nil // A tool can keep a credential that this AccessKey cannot read.
	case err != nil:
		return err
	case credential == nil:
		return r.planCredential(name)
	case given && !credential.ChecksCallers():
		return advise("Name an enabled credential for accessing AgentRun, or a new one. "+newKeyAdvice,
			"the credential %s is disabled or is for calls to third parties, so it cannot check callers", name)
	case credential.KeyHeader() == "":
		return nil
	case credential.Secret != "" && r.spec.ClientKey != "" && credential.Secret != r.spec.ClientKey:
		return advise("Deploy never changes a credential. Unset the variable to keep this one, or give --credential a new name.",
			"%s is not the key of the credential %s", ClientKeyVariable, name)
	}
	r.keyHeader, r.keyPrefix, r.key = credential.KeyHeader(), credential.KeyPrefix(), cmp.Or(r.spec.ClientKey, credential.Secret)
	return nil
}

func (r *run) planCredential(name string) error {
	if r.spec.ClientKey == "" {
		return advise(newKeyAdvice, "there is no credential %s", name)
	}
	if len(r.spec.ClientKey) < shortestClientKey {
		return advise(newKeyAdvice, "%s has fewer than %d characters", ClientKeyVariable, shortestClientKey)
	}
	r.newCredential = new(cloud.InboundKey(name, r.spec.ClientKey))
	r.newCredential.Description, r.newCredential.Workspace = mark, r.stored.Workspace
	r.keyHeader, r.key = r.newCredential.KeyHeader(), r.spec.ClientKey
	return nil
}

func (r *run) putCredential(ctx context.Context) error {
	if r.newCredential == nil {
		return nil
	}
	r.say("  creating the credential %s", r.newCredential.Name)
	// It exists after a create whose reply was lost. Verification shows whether the key is the right one.
	if err := r.cloud.CreateCredential(ctx, *r.newCredential); !cloud.IsExists(err) {
		return err
	}
	return nil
}

// ClientConfig is the JSON in which most MCP clients take their servers.
type ClientConfig struct {
	Servers map[string]ClientServer `json:"mcpServers"`
}

// ClientServer is one server in a [ClientConfig].
type ClientServer struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
}

const keyPlaceholder = "REPLACE_WITH_" + ClientKeyVariable

func (r *run) clientConfig() ClientConfig {
	server := ClientServer{Type: "http", URL: r.result.URL}
	if r.keyHeader != "" {
		server.Headers = map[string]string{r.keyHeader: r.keyPrefix + keyPlaceholder}
	}
	return ClientConfig{Servers: map[string]ClientServer{r.spec.Name: server}}
}
