package maskers_test

import (
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
)

func TestFindLogin(t *testing.T) {
	set := maskers.MustCompile(maskers.Rule{Find: maskers.FindLogin, With: maskers.Redact})
	got := expect.Must(set.Apply(t.Context(), []byte(`{"user_id":"yusuf_rossi_9620","pay":"credit_card_9513926"}`)))
	expect.Equal(t, `{"user_id":"***","pay":"credit_card_9513926"}`, string(got))
}
