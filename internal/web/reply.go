package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"facelive/internal/base/jobs"
	"facelive/internal/cameras"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/enroll"
	"facelive/internal/history"
	"facelive/internal/history/export"
	"facelive/internal/kiosk/attendance"
	"facelive/internal/people"
	"facelive/internal/setup"
	"facelive/internal/store"
	"facelive/internal/web/accounts"
)

// problem is an error as the API shows it.
type problem struct {
	status  int
	Message string `json:"error"`
	// Field is the setting that is wrong.
	Field string `json:"field,omitempty"`
	// CanForce means that the request would pass with force.
	CanForce bool `json:"can_force,omitempty"`
	// SeenTogether means that it would pass with together.
	SeenTogether bool `json:"seen_together,omitempty"`
	// Faces are data URLs of the faces to choose between.
	Faces []string `json:"faces,omitempty"`
	// Doubt is why a face needs force, Face is its data URL, and Beside is the id of whom it is unlike, or very like.
	Doubt  enroll.Grounds `json:"doubt,omitempty"`
	Face   string         `json:"face,omitempty"`
	Beside string         `json:"beside,omitempty"`
}

func (p problem) Error() string { return p.Message }

func refuse(status int, format string, args ...any) error {
	return problem{status: status, Message: fmt.Sprintf(format, args...)}
}

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

func problemOf(err error) problem {
	if p, ok := errors.AsType[problem](err); ok {
		return p
	}
	p := problem{status: http.StatusInternalServerError, Message: store.Explain(err).Error()}
	tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	mistake, isMistake := errors.AsType[config.Mistake](err)
	p.Field = mistake.Place
	switch {
	case is[setup.Conflict](err), is[store.Locked](err), errors.Is(err, store.ErrNameTaken), errors.Is(err, store.ErrLastAdministrator):
		p.status = http.StatusConflict
	case is[accounts.TooMany](err):
		p.status = http.StatusTooManyRequests
	case isMistake, is[accounts.Mistake](err), errors.Is(err, store.ErrFirstUser):
		p.status = http.StatusBadRequest
	case isTooLarge && tooLarge.Limit >= gigabyte:
		p.status, p.Message = http.StatusRequestEntityTooLarge, fmt.Sprintf("too large: the limit here is %g GB", float64(tooLarge.Limit)/gigabyte)
	case isTooLarge:
		p.status, p.Message = http.StatusRequestEntityTooLarge, fmt.Sprintf("too large: the limit here is %g MB", float64(tooLarge.Limit)/megabyte)
	case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrNoClip), errors.Is(err, cameras.ErrNoCamera), errors.Is(err, cameras.ErrTrackGone), errors.Is(err, cameras.ErrBlurred), errors.Is(err, jobs.ErrNoJob):
		p.status = http.StatusNotFound
	case is[store.NameError](err), is[attendance.Mistake](err), is[stream.BadOffer](err), is[people.Mistake](err),
		is[history.Mistake](err), errors.Is(err, export.ErrSeveralVideos), errors.Is(err, store.ErrSamePerson):
		p.status = http.StatusBadRequest
	case is[cameras.Conflict](err), errors.Is(err, store.ErrSeenAtOnce):
		p.status, p.SeenTogether = http.StatusConflict, is[people.SeenTogether](err)
	case is[store.NoConsent](err):
		p.status = http.StatusUnprocessableEntity
	case errors.Is(err, store.ErrFolderGone):
		p.status = http.StatusServiceUnavailable
	case is[enroll.Doubt](err):
		p.status, p.CanForce = http.StatusUnprocessableEntity, true
		if d, ok := errors.AsType[*enroll.Doubted](err); ok {
			p.Doubt, p.Face, p.Beside = d.Grounds, dataURL(d.Face), d.Beside
		}
	}
	return p
}

func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := problemOf(err)
	if p.status == http.StatusInternalServerError && r.Context().Err() == nil {
		s.Log.Error("a request failed", "route", r.Pattern, "reason", err)
	}
	_ = replyWith(w, p.status, p) // it always encodes
}

func reply(w http.ResponseWriter, value any) error { return replyWith(w, http.StatusOK, value) }

func replyWith(w http.ResponseWriter, status int, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a client that has gone needs no answer
	return nil
}

func send(w http.ResponseWriter, contentType string, data []byte) error {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(data) // a client that has gone needs no answer
	return nil
}

// done answers a change that has nothing to show.
func done(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

const megabyte, gigabyte = 1 << 20, 1 << 30

// readBody returns a body of one media type.
func readBody(w http.ResponseWriter, r *http.Request, mediaType string, limit int64) ([]byte, error) {
	if given, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); given != mediaType {
		return nil, refuse(http.StatusUnsupportedMediaType, "the Content-Type must be %s", mediaType)
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
}

func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, megabyte))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its own text speaks of Go's types
		key := strings.ToLower(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:])
		return refuse(http.StatusBadRequest, "%s cannot be a JSON %s", cmp.Or(key, "the body"), wrong.Value)
	}
	if err != nil && !is[*http.MaxBytesError](err) {
		return refuse(http.StatusBadRequest, "the body is not the JSON that this route takes: %v", err)
	}
	return err
}
