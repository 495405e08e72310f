package outbox

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// Patience is how long one try may take.
const Patience = 15 * time.Second

var client = &http.Client{
	Timeout:       Patience,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Do follows no redirect, and leaves the URL, which may hold a secret, out of its error.
func Do(request *http.Request) (*http.Response, error) {
	request.Header.Set("User-Agent", "facelive")
	response, err := client.Do(request)
	return response, cmp.Or(errors.Unwrap(err), err)
}

// RetryAfter returns the wait that a response asks for, up to an hour.
func RetryAfter(response *http.Response) time.Duration {
	text := response.Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(text); err == nil {
		return time.Duration(min(seconds, 3600)) * time.Second
	}
	when, _ := http.ParseTime(text) // an unreadable header gives the zero time, and so no wait
	return min(time.Until(when), time.Hour)
}
