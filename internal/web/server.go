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
	"facelive/internal/history/export"
	"facelive/internal/kiosk"
	"facelive/internal/people"
	"facelive/internal/setup"
	"facelive/internal/web/compreface"
)

//go:embed openapi.yaml
var openAPI []byte

// Options are what a server serves, and to whom.
type Options struct {
	Library *gallery.Library
	History *history.History
	People  *people.Registry
	Jobs    *jobs.Runner
	Hub     *cameras.Hub
	Peers   *stream.Peers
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
	// Authority signed the certificate that the server made for itself, if it did.
	Authority []byte
	// Token is needed by every request, unless it is empty.
	Token string
	// Scratch is a private folder for files that live no longer than the server.
	Scratch string
	Log     *slog.Logger
}

type server struct {
	Options
	viewers, listeners, uploads, cutters, previews seats
	decoding                                       sync.Mutex // one photo at a time, to bound memory
	demoClip                                       func() (string, error)
}

type route struct {
	pattern string
	handle  func(http.ResponseWriter, *http.Request) error
}

func (s *server) routes() []route {
	return append(s.screenRoutes(), []route{
		{"GET /healthz", s.health},
		{"GET /login", s.login},
		{"POST /login", s.login},
		{"GET /api/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) error { return send(w, "application/yaml", openAPI) }},
		{"GET /metrics", s.metrics},
		{"GET /api/status", s.status},
		{"GET /api/events", s.events},
		{"GET /api/here", s.here},

		{"GET /api/cameras", s.listCameras},
		{"POST /api/cameras", s.addCamera},
		{"GET /api/cameras/{camera}/settings", s.cameraSettings},
		{"PUT /api/cameras/{camera}/sender", s.keepSender},
		{"PATCH /api/cameras/{camera}", s.changeCamera},
		{"DELETE /api/cameras/{camera}", s.removeCamera},
		{"GET /api/cameras/{camera}/stream.mjpeg", s.mjpeg},
		{"GET /api/cameras/{camera}/snapshot.jpg", s.snapshot},
		{"POST /api/cameras/{camera}/frames", s.receiveFrame},
		{"GET /api/cameras/{camera}/tracks/{track}/crop.jpg", s.trackCrop},
		{"POST /api/cameras/{camera}/tracks/{track}/name", s.nameTrack},
		{"POST /api/demo", s.startDemo},
		{"POST /api/preview", s.preview},
		{"POST /api/discovery", s.discover},
		{"POST /api/discovery/streams", s.listStreams},

		{"GET /api/settings", s.showSettings},
		{"PATCH /api/settings", s.changeSettings},
		{"POST /api/settings/mqtt/test", s.testBroker},
		{"POST /api/webhooks", s.saveWebhook},
		{"PATCH /api/webhooks/{id}", s.saveWebhook},
		{"DELETE /api/webhooks/{id}", s.removeWebhook},
		{"POST /api/webhooks/{id}/test", s.testWebhook},
		{"GET /api/doctor", s.doctor},

		{"GET /api/people", s.listPeople},
		{"POST /api/people", s.addPerson},
		{"GET /api/people/{id}", s.showPerson},
		{"PATCH /api/people/{id}", s.renamePerson},
		{"DELETE /api/people/{id}", s.erasePerson},
		{"GET /api/people/{id}/portrait.jpg", s.portrait},
		{"POST /api/people/{id}/merge", s.mergePerson},
		{"POST /api/people/{id}/erasure", s.erasure},
		{"POST /api/photos", s.upload},
		{"GET /api/photos/{id}", s.showPhoto},
		{"PATCH /api/photos/{id}", s.movePhoto},
		{"DELETE /api/photos/{id}", s.erasePhoto},

		{"GET /api/sightings", s.listSightings},
		{"GET /api/sightings/{id}/crop.jpg", s.sightingCrop},
		{"POST /api/sightings/{id}/review", s.reviewSighting},
		{"DELETE /api/sightings/{id}", s.eraseSighting},

		{"GET /api/decisions", s.listDecisions},
		{"POST /api/decisions", s.addDecision},
		{"GET /api/decisions/{id}", withNumber(s.showDecision)},
		{"DELETE /api/decisions/{id}", withNumber(s.undoDecision)},
		{"GET /api/decisions/{id}/crop.jpg", withNumber(s.decisionCrop)},
		{"GET /api/jobs", s.listJobs},
		{"POST /api/jobs/{kind}", s.startJob},
		{"DELETE /api/jobs/{kind}", s.cancelJob},

		{"GET /api/strangers", s.listStrangers},
		{"GET /api/strangers/{id}", withNumber(s.showStranger)},
		{"POST /api/strangers/{id}/name", withNumber(s.nameStranger)},
		{"POST /api/strangers/{id}/merge", withNumber(s.mergeStranger)},
		{"DELETE /api/strangers/{id}", withNumber(s.eraseStranger)},
		{"GET /api/tracks/{id}/crop.jpg", s.sightingCrop},
		{"POST /api/tracks/{id}/move", s.moveTrack},
		{"DELETE /api/tracks/{id}/name", s.refuseTrack},
		{"GET /api/appearances", s.search},
		{"GET /api/appearances.csv", s.exportSearch("text/csv", "appearances.csv", export.CSV)},
		{"GET /api/appearances.vtt", s.exportSearch("text/vtt", "appearances.vtt", export.VTT)},
		{"POST /api/appearances", s.searchPhoto},
		{"GET /api/videos", s.listVideos},
		{"GET /api/videos/{id}", s.showVideo},
		{"GET /api/videos/{id}/file", s.atFile(videoFile)},
		{"GET /api/videos/{id}/clip.mp4", s.atFile(s.videoClip)},
		{"GET /api/videos/{id}/picture.jpg", s.atFile(s.indexedPhoto)},

		{"OPTIONS /whep/{camera}", offerOptions},
		{"POST /whep/{camera}", s.whep},
		{"OPTIONS /whep/{camera}/{session}", offerOptions},
		{"DELETE /whep/{camera}/{session}", s.endSession},
		{"OPTIONS /whip/{camera}", offerOptions},
		{"POST /whip/{camera}", s.whip},
		{"DELETE /whip/{camera}/{session}", s.endSession},

		{"GET /api/attendance", s.showAttendance},
		{"GET /api/attendance.csv", s.exportAttendance},
		{"POST /api/records", s.addRecord},
		{"PATCH /api/records/{id}", s.correctRecord},
		{"GET /api/members", s.listMembers},
		{"GET /api/members/{id}", s.showMember},
		{"PATCH /api/members/{id}", s.changeMember},
		{"DELETE /api/members/{id}/consent", s.withdrawConsent},
		{"GET /api/consent", s.showConsent},
		{"PATCH /api/consent", s.changeConsent},
		{"GET /api/applications", s.listApplications},
		{"GET /api/applications/{id}/portrait.jpg", s.applicant},
		{"POST /api/applications/{id}/approve", s.approve},
		{"DELETE /api/applications/{id}", s.reject},
		{"GET /api/tablets", s.listTablets},
		{"POST /api/tablets", s.addTablet},
		{"DELETE /api/tablets/{id}", s.revokeTablet},
		{"GET /kiosk/pair", s.pair},
		{"GET /kiosk/certificate.crt", s.certificate},
	}...)
}

// New returns the handler for all routes.
func New(options Options) http.Handler {
	const mostListeners, mostUploads, mostCutters, mostPreviews = 64, 8, 2, 4
	s := &server{
		Options: options,
		viewers: make(seats, options.Config.Stream.MaxViewers), listeners: make(seats, mostListeners), uploads: make(seats, mostUploads),
		cutters: make(seats, mostCutters), previews: make(seats, mostPreviews),
	}
	s.demoClip = sync.OnceValues(s.composeDemo)
	mux := http.NewServeMux()
	for _, r := range s.routes() {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
			if err := r.handle(w, request); err != nil {
				s.fail(w, request, err)
			}
		})
	}
	if options.Config.Pprof {
		addProfiles(mux)
	}
	files, _ := fs.Sub(assets.Web, "web") // fails only for a malformed name
	mux.Handle("GET /{$}", http.FileServerFS(files))
	mux.Handle("GET /app/", http.FileServerFS(files))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.fail(w, r, noRoute(mux, w, r)) })
	guarded := s.guard(mux)
	return s.underBasePath(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.CompreFace != nil && strings.HasPrefix(r.URL.Path, compreface.Prefix) {
			s.CompreFace.ServeHTTP(w, r)
		} else {
			guarded.ServeHTTP(w, r)
		}
	}))
}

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
