package web

import (
	"errors"
	"math"
	"net/http"
	"slices"

	"facelive/internal/cameras"
	"facelive/internal/store"
	"facelive/recognize"
)

func (s *server) listSightings(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	f := store.SightingFilter{Camera: query.Get("camera"), Visit: query.Get("visit"), Status: recognize.Status(query.Get("status"))}
	if !slices.Contains([]recognize.Status{"", recognize.Known, recognize.Unknown, recognize.Undecided}, f.Status) {
		return refuse(http.StatusBadRequest, "status must be known, unknown or undecided")
	}
	c := callerOf(r.Context())
	f.Among = c.Cameras
	var errs [6]error
	f.From, errs[0] = moment(r, "from", false)
	f.To, errs[1] = moment(r, "to", true)
	f.Limit, errs[2] = number(r, "limit", 50, 500)
	f.Offset, errs[3] = number(r, "offset", 0, math.MaxInt32)
	f.Person, errs[4] = s.personIn(r)
	f.Track, errs[5] = number(r, "track", 0, math.MaxInt32)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	sightings, err := s.Library.Store.Sightings(f)
	if err != nil {
		return err
	}
	for i, v := range sightings {
		sightings[i].HasCrop, sightings[i].Evidence = v.HasCrop && !s.hides(v), c.evidence(v.Evidence)
	}
	return reply(w, sightings)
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
