// Package web is the web app and its API, which openapi.yaml describes.
package web

import (
	_ "embed" // for the API's description
	"io/fs"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"facelive/assets"
	"facelive/internal/base/jobs"
	"facelive/internal/cameras"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/history/redact"
	"facelive/internal/kiosk"
	"facelive/internal/notify/links"
	"facelive/internal/people"
	"facelive/internal/setup"
	"facelive/internal/web/accounts"
	"facelive/internal/web/compreface"
)

//go:embed openapi.yaml
var openAPI []byte

// Options are what a server serves, and to whom.
type Options struct {
	Library *gallery.Library
	History *history.History
	Folders *history.Folders
	People  *people.Registry
	Jobs    *jobs.Runner
	Hub     *cameras.Hub
	Peers   *stream.Peers
	Links   *links.Links
	Setup   *setup.Setup
	// Config is as at the start. The hub has the settings that can change.
	Config config.Config
	// Doctor checks the installation.
	Doctor func() []Finding
	// Watch means that it stores sightings.
	Watch bool
	// Kiosk is used only while the settings have one.
	Kiosk *kiosk.Kiosk
	// CompreFace, if set, serves its own routes, under its own rules of access.
	CompreFace http.Handler
	// Certificate is nil without HTTPS.
	Certificate *Certificate
	// Token is an administrator's. If it is empty, the server is on loopback, and needs no login until there is a user.
	Token string
	// LocalToken, if set, gives the token that stands in for an empty one from then on.
	LocalToken func() (string, error)
	// Scratch is a private folder for files that live no longer than the server.
	Scratch string
	Log     *slog.Logger
}

type server struct {
	Options
	viewers, listeners, uploads, cutters, previews, converters seats
	decoding                                                   sync.Mutex // one photo at a time, to bound memory
	demoClip                                                   func() (string, error)
	gate                                                       accounts.Gate
	reviews                                                    *redact.Reviews
	grants                                                     grants
}

// New returns the handler for all routes.
func New(options Options) http.Handler {
	const mostListeners, mostUploads, mostCutters, mostPreviews, mostConverters = 64, 8, 2, 4, 6
	s := &server{
		Options: options,
		viewers: make(seats, options.Config.Stream.MaxViewers), listeners: make(seats, mostListeners), uploads: make(seats, mostUploads),
		cutters: make(seats, mostCutters), previews: make(seats, mostPreviews), converters: make(seats, mostConverters),
	}
	s.reviews = redact.NewReviews(s.Library, s.History, s.Jobs, s.Scratch)
	s.demoClip = sync.OnceValues(s.composeDemo)
	mux := http.NewServeMux()
	for _, r := range s.routes() {
		mux.Handle(r.pattern, s.serve(r))
	}
	mux.Handle("/", s.serve(route{"/", viewer, func(w http.ResponseWriter, r *http.Request) error { return noRoute(mux, w, r) }}))
	guarded := s.guard(mux)
	return s.underBasePath(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.CompreFace != nil && strings.HasPrefix(r.URL.Path, compreface.Prefix) {
			s.CompreFace.ServeHTTP(w, r)
		} else {
			guarded.ServeHTTP(w, r)
		}
	}))
}

func appFiles(w http.ResponseWriter, r *http.Request) error {
	files, err := fs.Sub(assets.Web, "web")
	if err == nil {
		http.FileServerFS(files).ServeHTTP(w, r)
	}
	return err
}

func describe(w http.ResponseWriter, _ *http.Request) error {
	return send(w, "application/yaml", openAPI)
}

// noContent is how a WHIP or WHEP address must answer a GET (RFC 9725, section 4.1).
func noContent(w http.ResponseWriter, _ *http.Request) error { return done(w, nil) }

// noRoute stands in for the mux's own refusals, which are not JSON.
func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	allowed := strings.Join(slices.DeleteFunc([]string{"OPTIONS", "GET", "POST", "PUT", "PATCH", "DELETE"}, func(method string) bool {
		_, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL})
		return pattern == "/"
	}), ", ")
	if strings.HasPrefix(r.URL.Path, compreface.Prefix) {
		return refuse(http.StatusNotFound, "the CompreFace API is off; FACELIVE_COMPREFACE_KEY turns it on")
	}
	if allowed == "" {
		return refuse(http.StatusNotFound, "there is no such route; /api/openapi.yaml lists them")
	}
	w.Header().Set("Allow", allowed)
	return refuse(http.StatusMethodNotAllowed, "this route takes %s", allowed)
}

// underBasePath serves a proxy that passes the base path on, and one that strips it.
func (s *server) underBasePath(next http.Handler) http.Handler {
	base := s.Config.Access.BasePath
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case base != "" && r.URL.Path == base:
			http.Redirect(w, r, base+"/", http.StatusFound)
		case strings.HasPrefix(r.URL.Path, base+"/"):
			http.StripPrefix(base, next).ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// seats bounds how many may do something at once.
type seats chan struct{}

// take returns the function that gives the seat back, or else a refusal that
// completes the sentence "at most N …".
func (s seats) take(what string) (release func(), err error) {
	select {
	case s <- struct{}{}:
		return sync.OnceFunc(func() { <-s }), nil
	default:
		return nil, refuse(http.StatusServiceUnavailable, "at most %d %s", cap(s), what)
	}
}
