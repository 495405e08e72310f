package web

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var description = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(openAPI) })

// patterns leaves out the app's files and the profiles, which are not described.
func patterns() (all []string) {
	for _, r := range new(server).routes() {
		if r.pattern != "GET /{$}" && r.pattern != "GET /app/" && !strings.HasPrefix(r.pattern, "GET /debug/") {
			all = append(all, strings.TrimSuffix(r.pattern, "{$}"))
		}
	}
	return all
}

// conforms checks a reply against the description, if it is from a route that is described.
func conforms(response *http.Response, body []byte) error {
	doc, err := description()
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	for _, pattern := range patterns() {
		mux.Handle(pattern, mux)
	}
	_, pattern := mux.Handler(response.Request)
	method, path, found := strings.Cut(pattern, " ")
	if !found {
		return nil
	}
	route := &routers.Route{Spec: doc, Operation: doc.Paths.Value(path).GetOperation(method)}
	input := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: response.Request, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}
	return openapi3filter.ValidateResponse(context.Background(), input.SetBodyBytes(body))
}

func TestTheDescriptionListsExactlyTheRoutes(t *testing.T) {
	doc, err := description()
	require.NoError(t, err)
	require.NoError(t, doc.Validate(t.Context()))
	var described, open []string
	for path, item := range doc.Paths.Map() {
		assert.NotContains(t, path, "/api/v1/", "that is kept for the CompreFace routes")
		for method, operation := range item.Operations() {
			described = append(described, method+" "+path)
			if operation.Security != nil && len(*operation.Security) == 0 {
				open = append(open, method+" "+path)
			}
		}
	}
	assert.ElementsMatch(t, patterns(), described)
	assert.ElementsMatch(t, openRoutes, open)

	s := newSite(t)
	assert.Equal(t, string(openAPI), s.want(200, "GET /api/openapi.yaml", "").body)
	assert.EqualValues(t, 30, get[map[string]any](s, "/api/status")["keep_days"])
}

func TestAWrongRouteIsRefusedInJSON(t *testing.T) {
	s := newSite(t)
	s.refuses(404, "openapi.yaml", "GET /api/persons", "")
	s.refuses(405, "takes GET, POST", "PUT /api/people", "")
	s.refuses(405, "takes OPTIONS, GET, DELETE", "PATCH /whep/door/1", "") // how WHEP says that it takes no trickled candidates
}
