package placeholders

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/mcphook/mcphook/maskers"
)

// SecretsIn returns the secrets in an environment, by their variables' names and by their shapes.
func SecretsIn(environment []string) (secrets []string) {
	variables := map[string]string{}
	for _, variable := range environment {
		// A path, as in PWD or a key file's, would be masked in every listing.
		if name, value, _ := strings.Cut(variable, "="); !filepath.IsAbs(value) {
			variables[name] = value
		}
	}
	gather := maskers.Func(func(secret string) string {
		secrets = append(secrets, secret)
		return ""
	})
	rules := maskers.MustCompile(maskers.Rule{Field: maskers.SecretField, With: gather}, maskers.Rule{Find: maskers.FindSecret, With: gather})
	doc, _ := json.Marshal(variables)             // strings cannot fail
	_, _ = rules.Apply(context.Background(), doc) // nor can these rules, and what they gathered holds anyway
	return secrets
}
