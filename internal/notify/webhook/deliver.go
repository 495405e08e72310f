package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"facelive/internal/notify"
	"facelive/internal/notify/outbox"
	"facelive/internal/store"
)

// deliver makes one attempt. A webhook that the receiver refuses holds up no other.
func (s *Sender) deliver(ctx context.Context, e *endpoint, waiting store.Webhook) error {
	if e.Pictures {
		waiting.Body = s.withLink(waiting.Body)
	}
	response, err := e.post(ctx, waiting)
	if err != nil || response.StatusCode/100 == 2 {
		return err
	}
	failure := outbox.Failure{Reason: "the receiver answered " + response.Status, Outcome: outbox.Later, Wait: outbox.RetryAfter(response)}
	switch {
	case response.StatusCode == http.StatusGone:
		failure.Outcome = outbox.Gone
	case response.StatusCode == http.StatusTooManyRequests, response.StatusCode > http.StatusNotImplemented:
		failure.Outcome = outbox.Away
	}
	return failure
}

// withLink adds the link as a visit is sent, since its day counts from then.
func (s *Sender) withLink(body []byte) []byte {
	var visit notify.Visit
	n := notify.Notice{Data: &visit}
	if json.Unmarshal(body, &n) != nil || visit.Sighting == nil {
		return body
	}
	visit.Picture = s.Link(*visit.Sighting)
	linked, _ := json.Marshal(n) // a notice always encodes
	return linked
}

// post signs and sends a webhook. The response's body is already closed.
func (e *endpoint) post(ctx context.Context, waiting store.Webhook) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(waiting.Body))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := e.signer.Sign(waiting.ID, now, waiting.Body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standard.HeaderWebhookID, waiting.ID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	response, err := outbox.Do(request)
	if err == nil {
		response.Body.Close()
	}
	return response, err
}
