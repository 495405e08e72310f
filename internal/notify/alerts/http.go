package alerts

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"
	"time"

	"facelive/internal/notify/outbox"
)

// answer holds what is read of any of the services' replies.
type answer struct {
	status int

	ID, Error string // ntfy's
	Code      int

	OK          bool // Telegram's
	Description string
	Parameters  struct {
		RetryAfter uint16 `json:"retry_after"`
	}

	Status int // Pushover's
	Errors []string
}

// post fails unless the service itself says that it took the message: any web server may answer 200.
func post(ctx context.Context, address string, header http.Header, body []byte) (a answer, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return a, outbox.Failure{Reason: "the server's address cannot be read", Outcome: outbox.Refused}
	}
	request.Header = header
	response, err := outbox.Do(request)
	if err != nil {
		return a, unreachable(err)
	}
	defer response.Body.Close()
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&a) // a proxy's page says nothing more than its status
	a.status = response.StatusCode
	f := outbox.Failure{Reason: fmt.Sprint("the server answered ", a.status, " ", http.StatusText(a.status)), Outcome: outbox.Refused}
	if said := cmp.Or(a.Error, a.Description, strings.Join(a.Errors, "; ")); said != "" {
		f.Reason += " (" + said + ")"
	}
	switch {
	case a.status/100 == 2 && (a.ID != "" || a.OK || a.Status == 1):
		return a, nil
	case a.status/100 == 2:
		f.Reason += ", but not as this service does; check its address"
	case a.status/100 == 3:
		f.Reason += ", and no redirect is followed; give the address that it leads to"
	case a.status >= 500, a.status == http.StatusTooManyRequests, a.status == http.StatusRequestTimeout:
		f.Outcome, f.Wait = outbox.Away, max(outbox.RetryAfter(response), time.Duration(a.Parameters.RetryAfter)*time.Second)
	default:
		f.Reason += "; check this destination's settings"
	}
	return a, f
}

func unreachable(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("no answer in time")
	}
	return fmt.Errorf("the server cannot be reached (%w); check its address, and that it is running", err)
}

// postForm sends the fields that have a value, and any picture under a key of its own.
func postForm(ctx context.Context, address string, fields map[string]string, pictureKey string, picture []byte) (answer, error) {
	var body bytes.Buffer // which takes every write
	form := multipart.NewWriter(&body)
	for key, value := range fields {
		if value != "" {
			_ = form.WriteField(key, value)
		}
	}
	if picture != nil {
		file, _ := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition(pictureKey, pictureName)}, "Content-Type": {"image/jpeg"}})
		_, _ = file.Write(picture)
	}
	_ = form.Close()
	return post(ctx, address, http.Header{"Content-Type": {form.FormDataContentType()}}, body.Bytes())
}
