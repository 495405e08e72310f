package promises

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/require"
)

func TestRoutes(t *testing.T) {
	needBoth(t)
	served := func(v version) facts {
		return routesOf(t, v.on(t, t.TempDir()).serve("run", "--no-webcam").get("/api/openapi.yaml"))
	}
	before := served(released)
	// A pack may now have any name, and so the released two are no longer listed.
	before.drop(func(fact string) bool { return strings.HasPrefix(fact, "GET /api/status 200 $.pack may be ") })
	assertKept(t, before, served(current))
}

func routesOf(t *testing.T, description []byte) facts {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData(description)
	require.NoError(t, err)
	f := facts{}
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			route := method + " " + path
			f.addParameters(route, slices.Concat(item.Parameters, operation.Parameters))
			if operation.RequestBody != nil {
				f.addContent(route+" request", operation.RequestBody.Value.Content, request)
			}
			for status, response := range operation.Responses.Map() {
				f.add("%s answers %s", route, status)
				f.addContent(route+" "+status, response.Value.Content, reply)
			}
		}
	}
	return f
}

// direction matters, since a request must need no more, and a reply must give no less.
type direction int

const (
	request direction = iota
	reply
)

func (f facts) addParameters(route string, parameters openapi3.Parameters) {
	all := &openapi3.Schema{Properties: openapi3.Schemas{}}
	for _, p := range parameters {
		f.addSchema(fmt.Sprintf("%s %s %s", route, p.Value.In, p.Value.Name), p.Value.Schema, request)
		if all.Properties[p.Value.Name] = p.Value.Schema; p.Value.Required {
			all.Required = append(all.Required, p.Value.Name)
		}
	}
	f.addEnough(route+" parameters", all)
}

func (f facts) addContent(path string, content openapi3.Content, way direction) {
	for mediaType, media := range content {
		f.add("%s may be %s", path, mediaType)
		f.addSchema(path+" $", media.Schema, way)
	}
}

func (f facts) addSchema(path string, ref *openapi3.SchemaRef, way direction) {
	if ref == nil {
		return
	}
	schema := ref.Value
	for _, kind := range schema.Type.Slice() {
		f.add("%s has the type %s", path, kind)
	}
	for _, value := range schema.Enum {
		f.add("%s may be %q", path, value)
	}
	if schema.Default != nil {
		f.add("%s has the default %v", path, schema.Default)
	}
	f.addDemands(path, schema, way)
	for name, field := range schema.Properties {
		f.addSchema(path+"."+name, field, way)
	}
	for _, part := range schema.AllOf {
		f.addSchema(path, part, way)
	}
	f.addSchema(path+"[]", schema.Items, way)
}

// addDemands notes what a request must hold, or what a reply is sure to.
func (f facts) addDemands(path string, schema *openapi3.Schema, way direction) {
	if way == request {
		if len(schema.Properties) > 0 {
			f.addEnough(path, schema)
		}
		return
	}
	for _, name := range schema.Required {
		f.add("%s.%s is always there", path, name)
	}
	if !schema.Nullable {
		f.add("%s is never null", path)
	}
}

// addEnough notes each choice of fields that makes a whole request, so that needing fewer loses no fact.
func (f facts) addEnough(path string, schema *openapi3.Schema) {
	const mostFields = 4 // no released request needs more, and all choices of twenty would be a million
	choices := [][]string{schema.Required}
	for name := range schema.Properties {
		for _, choice := range choices {
			if !slices.Contains(choice, name) && len(choice) < mostFields {
				choices = append(choices, append(slices.Clone(choice), name))
			}
		}
	}
	for _, choice := range choices {
		f.add("%s needs no more than %v", path, slices.Sorted(slices.Values(choice)))
	}
}
