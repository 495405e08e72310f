package web

import (
	"errors"
	"math"
	"net/http"
	"slices"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/store"
	"facelive/recognize"
)

func (s *server) sightingFilter(r *http.Request) (store.SightingFilter, error) {
	query := r.URL.Query()
	f := store.SightingFilter{Camera: query.Get("camera"), Visit: query.Get("visit"), Status: recognize.Status(query.Get("status"))}
	if !slices.Contains([]recognize.Status{"", recognize.Known, recognize.Unknown, recognize.Undecided}, f.Status) {
		return f, refuse(http.StatusBadRequest, "status must be known, unknown or undecided")
	}
	f.Among = callerOf(r.Context()).Cameras
	f.IDs = query["id"]
	var errs [8]error
	f.From, errs[0] = moment(r, "from", false)
	f.To, errs[1] = moment(r, "to", true)
	f.Limit, errs[2] = number(r, "limit", 50, 500)
	f.Offset, errs[3] = number(r, "offset", 0, math.MaxInt32)
	f.Person, errs[4] = s.personIn(r)
	f.Track, errs[5] = number(r, "track", 0, math.MaxInt32)
	f.Before, errs[6] = s.cursor(r, "before")
	f.After, errs[7] = s.cursor(r, "after")
	return f, errors.Join(errs[:]...)
}

func (s *server) listSightings(w http.ResponseWriter, r *http.Request) error {
	f, err := s.sightingFilter(r)
	if err != nil {
		return err
	}
	sightings, err := s.Library.Store.Sightings(f)
	if err != nil {
		return err
	}
	for i, v := range sightings {
		sightings[i].HasCrop, sightings[i].Evidence = v.HasCrop && !s.hides(v), callerOf(r.Context()).evidence(v.Evidence)
		sightings[i].Ongoing = s.inView(v)
	}
	return reply(w, sightings)
}

// cursor reads a sighting's cursor, or the id of one that is still there.
func (s *server) cursor(r *http.Request, name string) (c store.Cursor, err error) {
	text := r.URL.Query().Get(name)
	if text == "" || c.UnmarshalText([]byte(text)) == nil {
		return c, nil
	}
	v, err := s.Library.Store.Sighting(text)
	if errors.Is(err, store.ErrNotFound) || err == nil && (v.Camera == "" || !s.seesStored(callerOf(r.Context()), v.Camera)) {
		return c, refuse(http.StatusBadRequest, "%s must be the cursor of a sighting, as the list gives it", name)
	}
	return v.Cursor, err
}

func (s *server) tallySightings(w http.ResponseWriter, r *http.Request) error {
	const mostSlots, longestSlot = 2000, 31 * 24 * 60 * 60
	f, errFilter := s.sightingFilter(r)
	seconds, err := number(r, "slot", 0, longestSlot)
	if err := errors.Join(errFilter, err); err != nil {
		return err
	}
	slot := time.Duration(seconds) * time.Second
	if slot == 0 || f.From.IsZero() || f.To.Before(f.From) || f.To.Sub(f.From)/slot >= mostSlots {
		return refuse(http.StatusBadRequest, "slot needs from and a later to, and must be enough seconds to cut that time into at most %d slots", mostSlots)
	}
	tallies, err := s.Library.Store.Tallies(f, slot)
	if err != nil {
		return err
	}
	return reply(w, tallies)
}

func (s *server) inView(v store.Sighting) bool {
	// A stay's end is stored every few seconds. An older one's track only shares its number, from before a restart.
	if time.Since(v.End) > 15*time.Second {
		return false
	}
	camera, err := s.Hub.Camera(v.Camera)
	return err == nil && slices.ContainsFunc(camera.Status().Faces, func(f cameras.StatusFace) bool { return f.Track == v.LastTrack })
}

func (s *server) hides(v store.Sighting) bool { return s.Hub.BlurOf(v).Hides(v.Status) }

// sighting returns the one in a request's path, unless it is kept only for a decision, or is not the caller's to see.
func (s *server) sighting(r *http.Request) (store.Sighting, error) {
	v, err := s.Library.Store.Sighting(r.PathValue("id"))
	if err == nil && (v.Expired || !s.seesStored(callerOf(r.Context()), v.Camera)) {
		return v, store.ErrNotFound
	}
	return v, err
}

func (s *server) sightingCrop(w http.ResponseWriter, r *http.Request) error {
	v, err := s.sighting(r)
	if err != nil {
		return err
	}
	return s.sendCrop(w, v)
}

func (s *server) sendCrop(w http.ResponseWriter, v store.Sighting) error {
	crops, err := s.Library.Store.Crops(v.ID)
	if err != nil {
		return err
	}
	if len(crops) == 0 || s.hides(v) {
		return cameras.ErrBlurred
	}
	return send(w, "image/jpeg", crops[0].Crop)
}

var kindOfReview = map[store.Review]store.DecisionKind{
	store.Correct: store.Confirmed, store.SomeoneElse: store.Named, store.NotThisPerson: store.Refused, store.NotAPerson: store.Dismissed,
}

func (s *server) reviewSighting(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		subject
		Review store.Review
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	v, err := s.sighting(r)
	if err != nil {
		return err
	}
	kind, known := kindOfReview[given.Review]
	if !known {
		return refuse(http.StatusBadRequest, "there is no review %q; choose correct, someone_else, not_this_person or not_a_person", given.Review)
	}
	if kind != store.Named { // the others are about the name that it has
		given.Person, given.Name = "", ""
	}
	if _, err := s.correct(r.Context(), w, correctionRequest{Kind: kind, Sighting: v.ID, subject: given.subject}); err != nil {
		return err
	}
	v, err = s.sighting(r)
	if err != nil {
		return err
	}
	v.HasCrop = v.HasCrop && !s.hides(v)
	return reply(w, v)
}

func (s *server) eraseSighting(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.registry(r.Context()).DeleteSighting(r.Context(), r.PathValue("id")))
}
