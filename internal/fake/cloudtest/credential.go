package cloudtest

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
)

// Credential is an AgentRun credential, under the API's names.
type Credential struct {
	CredentialName         string `json:"credentialName"`
	Description            string `json:"description"`
	WorkspaceID            string `json:"workspaceId"`
	Enabled                bool   `json:"enabled"`
	CredentialSourceType   string `json:"credentialSourceType"`
	CredentialAuthType     string `json:"credentialAuthType"`
	CredentialSecret       string `json:"credentialSecret"`
	CredentialPublicConfig struct {
		HeaderKey string   `json:"headerKey"`
		Prefix    string   `json:"prefix"`
		Users     []object `json:"users"`
	} `json:"credentialPublicConfig"`
}

// EditCredential changes or reads a credential as someone at the console would. A new one is an enabled
// API key for calls into AgentRun, sent as Authorization.
func (c *Cloud) EditCredential(name string, edit func(*Credential)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.credentials[name] == nil {
		c.credentials[name] = &Credential{CredentialName: name, Enabled: true, CredentialSourceType: "internal", CredentialAuthType: "api_key"}
		c.credentials[name].CredentialPublicConfig.HeaderKey = "Authorization"
	}
	edit(c.credentials[name])
}

// admits lets every call in for a credential that is for calls out, and none for one that is not an API key.
func (k *Credential) admits(r *http.Request) bool {
	if k.CredentialSourceType != "internal" {
		return true
	}
	key, hasPrefix := strings.CutPrefix(r.Header.Get(k.CredentialPublicConfig.HeaderKey), k.CredentialPublicConfig.Prefix)
	hasKey := hasPrefix && strings.TrimSpace(key) == k.CredentialSecret
	return k.Enabled && k.CredentialAuthType == "api_key" && hasKey
}

func (c *Cloud) createCredential(_ http.Header, r *http.Request, body []byte) (object, *Fault) {
	var k Credential
	if err := decode(body, &k); err != nil {
		return nil, validationFailed(err)
	}
	switch {
	case !resourceName.MatchString(k.CredentialName), k.CredentialSourceType != "internal", k.CredentialAuthType != "api_key",
		k.CredentialSecret == "", k.CredentialPublicConfig.HeaderKey == "":
		return nil, validationFailed(errors.New("the credential is invalid: " + string(body)))
	case c.credentials[k.CredentialName] != nil:
		return nil, refuse(http.StatusConflict, "ERR_BAD_REQUEST", "credential %s already exists", k.CredentialName)
	}
	k.WorkspaceID = cmp.Or(k.WorkspaceID, defaultWorkspace)
	c.credentials[k.CredentialName] = &k
	return success(r, k), nil
}

func (c *Cloud) getCredential(_ http.Header, r *http.Request, _ []byte) (object, *Fault) {
	stored := c.credentials[r.PathValue("name")]
	if stored == nil {
		return nil, refuse(http.StatusNotFound, "ERR_NOT_FOUND", "credential not found")
	}
	k := *stored
	k.CredentialPublicConfig.Users = []object{} // The real reply has this list, though the API's model allows only strings here.
	if c.quirks.MaskSecrets {
		k.CredentialSecret = "******"
	}
	return success(r, k), nil
}
