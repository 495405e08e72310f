package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"facelive/internal/notify"
	"facelive/internal/store"
)

var client = &http.Client{
	Timeout:       15 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// serve sends an endpoint's letters, oldest first. Once ctx has ended, it stops at the first
// that fails. A waiting that the receiver refuses holds up no other.
func (s *Sender) serve(ctx, sending context.Context, e *endpoint) {
	for failures := 0; !e.gone.Load(); {
		shuttingDown := ctx.Err() != nil
		waiting, err := s.store.DueWebhook(e.key)
		pause, wake := time.Second, e.wake
		if err == nil {
			pause, err = s.try(sending, e, waiting, &failures)
			wake = nil
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			e.log.Error("the outbox cannot be used", "reason", err)
			pause = time.Minute
		}
		if shuttingDown && pause > 0 {
			return
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(pause):
		}
	}
}

// try makes one attempt, and returns how long to leave the receiver alone.
func (s *Sender) try(ctx context.Context, e *endpoint, waiting store.Webhook, failures *int) (pause time.Duration, err error) {
	if e.Pictures {
		waiting.Body = s.withLink(waiting.Body)
	}
	response, err := e.post(ctx, waiting)
	switch {
	case ctx.Err() != nil:
		return time.Second, nil
	case err == nil && response.StatusCode/100 == 2:
		if *failures > 0 {
			e.log.Info("webhooks are delivered again")
		}
		*failures = 0
		return 0, s.store.DropWebhook(waiting)
	case err == nil && response.StatusCode == http.StatusGone:
		e.log.Error("the receiver says that it is gone for good, so it gets nothing until the next start")
		e.gone.Store(true)
		return 0, s.store.DropWebhook(waiting)
	case err != nil:
		pause, err = backoff(*failures, 5*time.Minute), cmp.Or(errors.Unwrap(err), err) // unwrapped to keep the URL, which may hold a secret, out of the log
	default:
		if response.StatusCode == http.StatusTooManyRequests || response.StatusCode > http.StatusNotImplemented {
			pause = backoff(*failures, 5*time.Minute)
		}
		pause, err = max(pause, retryAfter(response)), fmt.Errorf("the receiver answered %s", response.Status)
	}
	*failures++
	if *failures == 1 {
		e.log.Warn("a webhook cannot be delivered; it will be tried again", "reason", err)
	}
	return pause, s.store.PostponeWebhook(waiting, time.Now().Add(backoff(waiting.Tries, time.Hour)))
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

// backoff returns a wait that grows by half with each failure. That is gentler than doubling,
// so delivery resumes soon after a receiver comes back.
func backoff(failures int, limit time.Duration) time.Duration {
	seconds := min(math.Pow(1.5, float64(failures)), limit.Seconds())
	return time.Duration(seconds * (0.75 + rand.Float64()/4) * float64(time.Second))
}

func retryAfter(response *http.Response) time.Duration {
	text := response.Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(text); err == nil {
		return time.Duration(min(seconds, 3600)) * time.Second
	}
	when, _ := http.ParseTime(text) // an unreadable header gives the zero time, and so no wait
	return min(time.Until(when), time.Hour)
}

// post signs and sends a waiting. The response's body is already closed.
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
	request.Header.Set("User-Agent", "facelive")
	request.Header.Set(standard.HeaderWebhookID, waiting.ID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	response, err := client.Do(request)
	if err == nil {
		response.Body.Close()
	}
	return response, err
}
