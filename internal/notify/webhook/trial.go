package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/store"
)

// Test sends a receiver one notice of the type test, at once and only once.
func Test(ctx context.Context, h config.Webhook) error {
	signer, err := standard.NewWebhook(h.Secret)
	if err != nil {
		return err
	}
	body, _ := json.Marshal(notify.Notice{Type: "test", Time: time.Now().UTC().Round(time.Second), Data: struct{}{}}) // a notice always encodes
	response, err := (&endpoint{Webhook: h, signer: signer}).post(ctx, store.Webhook{ID: "msg_" + uuid.NewString(), Body: body})
	switch {
	case err != nil:
		return fmt.Errorf("the receiver cannot be reached (%w); check its address, and that it is running", err)
	case response.StatusCode/100 == 3:
		return fmt.Errorf("the receiver answered %s, and no redirect is followed; give the address that it leads to", response.Status)
	case response.StatusCode/100 != 2:
		return fmt.Errorf("the receiver answered %s; check the address's path, and that the receiver has this webhook's secret", response.Status)
	}
	return nil
}
