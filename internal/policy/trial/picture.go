package trial

import (
	"context"
	"encoding/base64"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/sdk"
)

// maskPicture passes an image through the hook as a tool's result. It returns nothing for one that is withheld.
func maskPicture(ctx context.Context, hook sdk.Hook, call sdk.Call, file []byte) ([]byte, error) {
	block := `{"type":"image","data":"` + base64.StdEncoding.EncodeToString(file) + `"}`
	_, result, err := tryCall(ctx, hook, call, []byte(`{"content":[`+block+`]}`))
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(gjson.GetBytes(result, "content.0.data").Str)
}
