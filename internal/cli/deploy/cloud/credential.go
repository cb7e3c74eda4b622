package cloud

import (
	"context"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Credential is a secret that AgentRun keeps, either to check callers or to call others.
type Credential struct {
	Name        string `json:"credentialName"`
	Description string `json:"description,omitzero"`
	Workspace   string `json:"workspaceId,omitzero"`
	Enabled     *bool  `json:"enabled,omitzero"` // nil means true
	SourceType  string `json:"credentialSourceType"`
	AuthType    string `json:"credentialAuthType"`
	Secret      string `json:"credentialSecret"`
	Public      struct {
		Header string `json:"headerKey"`
		Prefix string `json:"prefix,omitzero"`
	} `json:"credentialPublicConfig"`
}

const inbound, apiKey = "internal", "api_key"

// InboundKey is a credential that admits callers who send key as X-API-Key. That leaves Authorization free
// for the MCP server's own key.
func InboundKey(name, key string) Credential {
	c := Credential{Name: name, Enabled: new(true), SourceType: inbound, AuthType: apiKey, Secret: key}
	c.Public.Header = "X-API-Key"
	return c
}

// ChecksCallers reports whether c is enabled, and is for calls into AgentRun.
func (c *Credential) ChecksCallers() bool {
	return c.SourceType == inbound && (c.Enabled == nil || *c.Enabled)
}

// KeyHeader is the header in which callers send c's secret. It is empty unless c is an inbound API key.
func (c *Credential) KeyHeader() string {
	if c.SourceType != inbound || c.AuthType != apiKey {
		return ""
	}
	return c.Public.Header
}

// KeyPrefix is what callers write before the secret. AgentRun's SDK does not say how the two are joined, so a
// prefix that ends in a letter is taken for a scheme, as in "Bearer KEY", and any other stands as it is.
func (c *Credential) KeyPrefix() string {
	if last, _ := utf8.DecodeLastRuneInString(c.Public.Prefix); unicode.IsLetter(last) {
		return c.Public.Prefix + " "
	}
	return c.Public.Prefix
}

// GetCredential returns nil if there is no such credential. A secret that AgentRun has starred out is left empty.
func (c *Client) GetCredential(ctx context.Context, name string) (*Credential, error) {
	credential := new(Credential)
	_, err := c.callAgentRun(ctx, c.agentRunOp("GetCredential", http.MethodGet, "credentials", name), nil, credential)
	if strings.Contains(credential.Secret, "***") {
		credential.Secret = ""
	}
	c.Conceal(credential.Secret)
	return found(credential, err)
}

// CreateCredential creates credential.
func (c *Client) CreateCredential(ctx context.Context, credential Credential) error {
	_, err := c.callAgentRun(ctx, c.agentRunOp("CreateCredential", http.MethodPost, "credentials"), credential, new(Credential))
	return err
}
