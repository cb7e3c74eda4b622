package maskers

import (
	"context"

	"github.com/mcphook/mcphook/internal/mask/relax"
)

// RelaxSchema returns a JSON Schema (draft-07 to 2020-12) that accepts every valid instance of schema
// once s has masked it. What no rule can reach keeps its bytes, and schema itself is returned if that is
// all of it. A schema over 1 MiB, or too intricate to follow, gives way to one that accepts any object.
//
// It calls the rules' finders on declared names and listed values, and refuses a schema nested past 256 levels.
// It assumes that no declared name is a masked value or a mask, and that no rule is from [Keys.Restore].
func (s *RuleSet) RelaxSchema(schema []byte) ([]byte, error) {
	return relax.Schema(context.Background(), s, schema)
}
