package web

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"

	"facelive/internal/people"
	"facelive/internal/store"
)

// correctionRequest is the body of POST /api/decisions. The other routes that correct a face fill one in.
type correctionRequest struct {
	Kind store.DecisionKind
	// The face is a Sighting, all of a Stranger's, or a Camera's Track.
	Sighting string
	Stranger int64
	Camera   string
	Track    int
	subject
}

// correct is the one way in which a route corrects a face.
func (s *server) correct(ctx context.Context, w http.ResponseWriter, given correctionRequest) (d store.Decision, err error) {
	c := people.Correction{Kind: given.Kind, Sighting: given.Sighting, Stranger: given.Stranger, Force: given.Force, Together: given.Together}
	switch {
	case given.Kind == store.Named:
		c.Person, err = s.resolve(given.subject)
	case given.Person != "" || given.Name != "":
		c.Person, err = s.Library.Store.Find(cmp.Or(given.Person, given.Name))
	}
	if err != nil {
		return d, err
	}
	if given.Camera == "" {
		d, err = s.registry(ctx).Correct(ctx, c)
		return d, decided(w, d, err)
	}
	camera, err := s.freshCamera(ctx, given.Camera)
	if err != nil {
		return d, err
	}
	err = camera.AsSighting(given.Track, func(sighting string, crops []store.Photo) error {
		c.Sighting, c.Crops = sighting, crops
		d, err = s.registry(ctx).Correct(ctx, c)
		return err
	})
	return d, decided(w, d, err)
}

// decided tells the client which decision its request made, so that it can offer to undo that.
func decided(w http.ResponseWriter, d store.Decision, err error) error {
	if err == nil {
		w.Header().Set("Facelive-Decision", strconv.FormatInt(d.ID, 10))
	}
	return err
}

func (s *server) addDecision(w http.ResponseWriter, r *http.Request) error {
	var given correctionRequest
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	faces := 0
	for _, named := range []bool{given.Sighting != "", given.Stranger != 0, given.Camera != ""} {
		if named {
			faces++
		}
	}
	if faces != 1 {
		return refuse(http.StatusBadRequest, "give one of sighting, stranger, or camera with track")
	}
	d, err := s.correct(r.Context(), w, given)
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, d)
}

func (s *server) listDecisions(w http.ResponseWriter, r *http.Request) error {
	limit, errLimit := number(r, "limit", 50, 500)
	before, errBefore := number(r, "before", 0, math.MaxInt32)
	person, errPerson := s.personIn(r)
	if err := errors.Join(errLimit, errBefore, errPerson); err != nil {
		return err
	}
	decisions, err := s.Library.Store.Decisions(store.DecisionFilter{Person: person, Sighting: r.URL.Query().Get("sighting"), Before: int64(before), Limit: limit})
	if err != nil {
		return err
	}
	return reply(w, decisions)
}

func (s *server) showDecision(w http.ResponseWriter, _ *http.Request, id int64) error {
	d, err := s.Library.Store.Decision(id)
	if err != nil {
		return err
	}
	return reply(w, d)
}

func (s *server) undoDecision(w http.ResponseWriter, r *http.Request, id int64) error {
	_, err := s.registry(r.Context()).Undo(r.Context(), id)
	return done(w, err)
}

func (s *server) decisionCrop(w http.ResponseWriter, r *http.Request, id int64) error {
	d, err := s.Library.Store.Decision(id)
	switch {
	case err != nil:
		return err
	case d.Photo != nil:
		r.SetPathValue("id", *d.Photo)
		return s.showPhoto(w, r)
	case d.Sighting == nil:
		return store.ErrNotFound
	}
	sighting, err := s.Library.Store.Sighting(*d.Sighting)
	if err != nil {
		return err
	}
	return s.sendCrop(w, sighting)
}
