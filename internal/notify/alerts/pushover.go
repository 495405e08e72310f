package alerts

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"facelive/internal/config"
	"facelive/internal/notify/outbox"
)

// sendPushover follows https://pushover.net/api.
func sendPushover(ctx context.Context, d config.Destination, m message) error {
	const mostTitle, mostLink, leastWait = 250, 512, 5 * time.Second
	fields := map[string]string{
		"token": d.Token, "user": d.UserKey, "title": cut(m.Title, mostTitle), "message": m.Text, "timestamp": strconv.FormatInt(m.Time.Unix(), 10),
	}
	if m.Link != "" && len(m.Link) <= mostLink {
		fields["url"], fields["url_title"] = m.Link, "Open in facelive"
	}
	a, err := postForm(ctx, d.Server+"/1/messages.json", fields, "attachment", m.Picture)
	if err == nil {
		return nil
	}
	failure, _ := errors.AsType[outbox.Failure](err)
	failure.Reason, failure.Wait = err.Error(), max(failure.Wait, leastWait)
	if a.status == http.StatusTooManyRequests { // the month's messages are used up
		failure.Outcome = outbox.Refused
	}
	return failure
}
