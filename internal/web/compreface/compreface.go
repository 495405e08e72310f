// Package compreface speaks the REST API of CompreFace 1.2, so that its clients work
// unchanged. Its subjects are the people, and its examples their photos.
package compreface

import (
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/people"
	"facelive/internal/store"
	"facelive/recognize"
)

// Prefix begins the path of every route.
const Prefix = "/api/v1/"

type api struct {
	*gallery.Library
	people     *people.Registry
	strictness func() recognize.Strictness
	key        uuid.UUID
	log        *slog.Logger
	// One picture is worked on at a time, so that the cameras keep the other cores. A few more may wait.
	turn, seats chan struct{}
}

// A handler returns what to send: JSON, or bytes as they are.
type handler func(*http.Request) (any, error)

// New returns the handler for all routes. One key serves recognition, detection and verification.
func New(library *gallery.Library, registry *people.Registry, strictness func() recognize.Strictness, key uuid.UUID, log *slog.Logger) http.Handler {
	a := &api{library, registry, strictness, key, log, make(chan struct{}, 1), make(chan struct{}, 32)}
	mux := http.NewServeMux()
	for _, r := range []struct {
		method, path string
		status       int
		handle       handler
	}{
		{"POST", "recognition/recognize", 200, a.recognise},
		{"GET", "recognition/subjects", 200, a.listSubjects},
		{"GET", "recognition/subjects/{$}", 200, a.listSubjects},
		{"POST", "recognition/subjects", 201, a.addSubject},
		{"POST", "recognition/subjects/{$}", 201, a.addSubject},
		{"PUT", "recognition/subjects/{name}", 200, a.renameSubject},
		{"DELETE", "recognition/subjects/{name}", 200, a.deleteSubject},
		// With a slash it is more likely a name, such as #, that a client did not escape.
		{"DELETE", "recognition/subjects", 200, a.deleteSubjects},
		{"POST", "recognition/faces", 201, a.addExample},
		{"POST", "recognition/faces/{$}", 201, a.addExample},
		{"GET", "recognition/faces", 200, a.listExamples},
		{"GET", "recognition/faces/{$}", 200, a.listExamples},
		{"DELETE", "recognition/faces", 200, a.deleteExamplesOf},
		{"DELETE", "recognition/faces/{id}", 200, a.deleteExample},
		{"POST", "recognition/faces/delete", 200, a.deleteExamples},
		{"GET", "recognition/faces/{id}/img", 200, a.showExample},
		{"GET", "static/{key}/images/{id}", 200, a.showExample},
		{"POST", "recognition/faces/{id}/verify", 200, a.verifyExample},
		{"POST", "detection/detect", 200, a.detect},
		{"POST", "verification/verify", 200, a.verify},
	} {
		mux.Handle(r.method+" "+Prefix+r.path, a.serve(r.status, r.handle))
	}
	noRoute := a.serve(0, func(*http.Request) (any, error) {
		return nil, fault{404, 0, "there is no such route, or it takes another method"}
	})
	mux.Handle("/", noRoute)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE, OPTIONS")
		header.Set("Access-Control-Allow-Headers", "x-api-key, Content-Type")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		switch asked := r.URL.EscapedPath(); {
		case r.Method == http.MethodOptions:
			w.WriteHeader(http.StatusNoContent)
		case path.Clean(asked) != strings.TrimSuffix(asked, "/"):
			// The mux would redirect the deletion of the subject "." to that of everyone.
			noRoute(w, r)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// fault is an error with CompreFace's status and code.
type fault struct {
	status  int
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (f fault) Error() string { return f.Message }

// The codes of bad requests.
const (
	unexpected, emptyField, noKey, badExtension, badValue = 0, 5, 20, 21, 26
	noFace, severalFaces, noParameter, noPart             = 28, 31, 33, 34
	badCharacter, subjectExists                           = 36, 43
)

func bad(code int, format string, args ...any) error {
	return fault{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func (a *api) serve(success int, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var value any
		status, err := success, a.admit(w, r)
		if err == nil {
			value, err = handle(r)
		}
		if err == nil && r.Method != http.MethodGet { // so that the next request sees any other process's change
			err = a.Refresh(r.Context(), jobs.Silent)
		}
		if err != nil {
			f := a.faultOf(r, err)
			status, value = f.status, f
		}
		data, raw := value.([]byte)
		w.Header().Set("Content-Type", "application/octet-stream")
		if !raw {
			w.Header().Set("Content-Type", "application/json")
			data, _ = json.Marshal(value) // only text and finite numbers are given
		}
		w.WriteHeader(status)
		_, _ = w.Write(data) // a client that has gone needs no answer
	}
}

func (a *api) faultOf(r *http.Request, err error) fault {
	if f, is := errors.AsType[fault](err); is {
		return f
	}
	_, badName := errors.AsType[store.NameError](err)
	_, noConsent := errors.AsType[store.NoConsent](err)
	if badName || noConsent || errors.Is(err, store.ErrSeenAtOnce) {
		return fault{http.StatusBadRequest, badValue, err.Error()}
	}
	if r.Context().Err() == nil {
		a.log.Error("a request failed", "route", r.Pattern, "reason", err)
	}
	return fault{http.StatusInternalServerError, 41, err.Error()}
}

// The JavaScript SDK joins some options with a question mark.
var joinedOption = regexp.MustCompile(`\?(limit|det_prob_threshold|prediction_count|face_plugins|status)=`)

// admit checks the key, and reads the query into r.Form.
func (a *api) admit(w http.ResponseWriter, r *http.Request) error {
	text := cmp.Or(r.PathValue("key"), r.Header.Get("x-api-key"))
	key, err := uuid.Parse(text)
	switch {
	case text == "":
		return bad(noKey, "Missing header: x-api-key")
	case err != nil:
		return bad(badValue, "the API key must be a UUID")
	case subtle.ConstantTimeCompare(key[:], a.key[:]) != 1:
		return fault{http.StatusNotFound, 10, "there is no service with this API key"}
	}
	// Go would drop a part with a semicolon, and a deletion with no subject deletes all.
	query := joinedOption.ReplaceAllString(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"), "&$1=")
	r.Form, err = url.ParseQuery(query)
	if err != nil {
		return bad(badValue, "the query cannot be read: %v", err)
	}
	r.Body = http.MaxBytesReader(w, r.Body, 3*mostBytes) // two pictures in base64
	return http.NewResponseController(w).SetReadDeadline(time.Now().Add(2 * time.Minute))
}
