package web

import (
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// FuzzRequests gives a body and a query to each route of the API, with a real person's id in its path.
func FuzzRequests(f *testing.F) {
	o := newOptions(f, asKiosk)
	handler := New(o)
	ada, err := o.Library.Store.AddPerson("Ada", false)
	require.NoError(f, err)
	// These never end, start a camera, or need a real connection.
	passed := regexp.MustCompile(`^DELETE|events|mjpeg|demo|discovery$|frames|whip|POST /api/(photos|appearances|uploads|roster/photos/.id.)$`)
	for _, body := range []string{
		"", "null", `{"name": "\u0000"}`, `{"name": 1}`, `{"into": "x"}`, `{"into": -1}`, `{"id": "7", "pin": "1234"}`, `{"review": "correct"}`,
		`{"person": "x", "kind": "in", "time": "0000-01-01T00:00", "reason": "r"}`, `{"text": ""}`, strings.Repeat("[", 20_000),
	} {
		f.Add(body, "person=Ada&from=1/2/2026&limit=-1&q=%ff")
	}
	f.Add("{}", "person=Ada&file=[&with=Ada&to=9999999:0&offset=2147483647")
	f.Fuzz(func(t *testing.T, body, query string) {
		for _, pattern := range patterns() {
			if passed.MatchString(pattern) {
				continue
			}
			method, path, _ := strings.Cut(pattern, " ")
			request := httptest.NewRequest(method, "http://localhost"+placeholder.ReplaceAllString(path, ada.ID), strings.NewReader(body))
			request.URL.RawQuery = query
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, request)
			assert.Less(t, reply.Code, 500, "%s: %s", pattern, reply.Body)
		}
	})
}
