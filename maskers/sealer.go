package maskers

import (
	"crypto/hkdf"
	"crypto/sha256"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/token"
)

// A sealed URI is a token under a key of its own, with this in place of the token's prefix.
const sealedPrefix, tokenPrefix = "sealed:v1-", "tok1_"

// A Sealer hides whole URIs, and is an sdk.Sealer. A token cannot pass for a sealed URI or the other way
// round, so an agent cannot use either to move a value to where the other is opened.
type Sealer struct{ keys *Keys }

// Sealer returns the sealer for these keys.
func (k *Keys) Sealer() Sealer { return Sealer{k} }

func (k *Keys) addURIKey(secret []byte) error {
	material, err := hkdf.Key(sha256.New, secret, nil, "mcphook sealed URIs 1", token.KeySize)
	if err != nil {
		return err
	}
	key, err := token.NewKey(material)
	k.uris = append(k.uris, key)
	return err
}

// Seal returns a URI of the scheme "sealed", the same wherever the newest key is. It returns a sealed URI as it is.
func (s Sealer) Seal(uri string) string {
	if s.Open(uri) != uri {
		return uri
	}
	sealed, err := s.keys.uris[0].Seal(uri, false)
	if err != nil {
		return sealedPrefix
	}
	return sealedPrefix + strings.TrimPrefix(sealed, tokenPrefix)
}

// Open returns the URI that was sealed under one of the keys, and any other as it is.
func (s Sealer) Open(uri string) string {
	if inside, sealed := strings.CutPrefix(uri, sealedPrefix); sealed {
		if opened, err := token.Open(s.keys.uris, tokenPrefix+inside); err == nil {
			return opened.Text
		}
	}
	return uri
}
