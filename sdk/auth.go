package sdk

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
)

// tokens are kept as digests, so that comparing them does not reveal their length.
type tokens [][sha256.Size]byte

func newTokens(secrets []string) (tokens, error) {
	var t tokens
	for _, secret := range secrets {
		// HTTP trims header values, so a secret read with its line break would never match.
		if secret = strings.TrimSpace(secret); secret == "" {
			return nil, errors.New("sdk: Options.Tokens holds an empty token")
		}
		t = append(t, sha256.Sum256([]byte(secret)))
	}
	return t, nil
}

func (t tokens) accept(header http.Header) bool {
	if len(t) == 0 || t.match(header.Get("X-Hook-Token")) {
		return true
	}
	scheme, token, _ := strings.Cut(header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && t.match(strings.TrimSpace(token))
}

func (t tokens) match(offered string) bool {
	digest, found := sha256.Sum256([]byte(offered)), 0
	for i := range t {
		found |= subtle.ConstantTimeCompare(digest[:], t[i][:])
	}
	return found == 1
}
