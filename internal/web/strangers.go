package web

import (
	"net/http"

	"facelive/internal/base/jobs"
	"facelive/internal/store"
)

// clearest is how many of a stranger's faces a list shows.
const clearest = 4

func (s *server) listStrangers(w http.ResponseWriter, r *http.Request) error {
	if err := s.awaitJob(w, r, jobs.Grouping); err != nil {
		return err
	}
	strangers, err := s.History.Strangers()
	if err == nil {
		strangers, err = page(r, strangers)
	}
	if err != nil {
		return err
	}
	for i, v := range strangers {
		strangers[i].Tracks = v.Tracks[:min(v.Count, clearest)]
	}
	return reply(w, strangers)
}

func (s *server) showStranger(w http.ResponseWriter, r *http.Request, id int64) error {
	stranger, err := s.History.Stranger(id)
	if err == nil {
		stranger.Tracks, err = page(r, stranger.Tracks)
	}
	if err != nil {
		return err
	}
	return reply(w, stranger)
}

func (s *server) nameStranger(w http.ResponseWriter, r *http.Request, id int64) error {
	given := correctionRequest{Kind: store.Named, Stranger: id}
	if err := readJSON(w, r, &given.subject); err != nil {
		return err
	}
	d, err := s.correct(r.Context(), w, given)
	if err != nil {
		return err
	}
	return s.replyPerson(w, http.StatusOK, *d.Person)
}

func (s *server) mergeStranger(w http.ResponseWriter, r *http.Request, id int64) error {
	var given struct{ Into int64 }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	d, err := s.registry(r.Context()).MergeStrangers(r.Context(), id, given.Into)
	return done(w, decided(w, d, err))
}

func (s *server) eraseStranger(w http.ResponseWriter, r *http.Request, id int64) error {
	return done(w, s.registry(r.Context()).EraseStranger(r.Context(), id))
}

func (s *server) moveTrack(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Into int64 }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	d, err := s.registry(r.Context()).MoveFace(r.Context(), r.PathValue("id"), given.Into)
	if err := decided(w, d, err); err != nil {
		return err
	}
	return reply(w, map[string]*int64{"stranger": d.Stranger})
}

func (s *server) refuseTrack(w http.ResponseWriter, r *http.Request) error {
	v, err := s.sighting(r)
	if err == nil && v.Person == nil {
		return refuse(http.StatusNotFound, "this track has no name")
	}
	if err == nil {
		_, err = s.correct(r.Context(), w, correctionRequest{Kind: store.Refused, Sighting: v.ID})
	}
	return done(w, err)
}
