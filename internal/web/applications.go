package web

import (
	"fmt"
	"net/http"

	"facelive/internal/store"
)

type shownApplication struct {
	store.Application
	// Clash says who else has its id, or asks for it.
	Clash string `json:"clash,omitempty"`
}

func (s *server) listApplications(w http.ResponseWriter, _ *http.Request) error {
	applications, err := s.Library.Store.Applications()
	if err != nil {
		return err
	}
	shown, asking := make([]shownApplication, len(applications)), map[string][]int{}
	for i, a := range applications {
		key := store.BadgeKey(a.Badge)
		asking[key] = append(asking[key], i)
	}
	for i, a := range applications {
		shown[i].Application = a
		if a.Person != nil { // the id is theirs
			continue
		}
		for _, other := range asking[store.BadgeKey(a.Badge)] {
			if other != i {
				shown[i].Clash = fmt.Sprintf("%s has applied with this id too", applications[other].Name)
			}
		}
		if holder, err := s.Library.Store.MemberWith(a.Badge); err == nil { // approving checks again
			shown[i].Clash = fmt.Sprintf("%s has this id already", holder.Name)
		}
	}
	return reply(w, shown)
}

func (s *server) changeApplication(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Name, ID string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	return done(w, s.Library.Store.EditApplication(r.PathValue("id"), given.Name, given.ID))
}

func (s *server) applicant(w http.ResponseWriter, r *http.Request) error {
	_, photos, err := s.Library.Store.Application(r.PathValue("id"))
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", photos[0].Crop)
}

func (s *server) approve(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Force bool }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	id, err := s.registry(r.Context()).Approve(r.Context(), r.PathValue("id"), given.Force)
	if err != nil {
		return err
	}
	return s.replyPerson(w, http.StatusOK, id)
}

func (s *server) reject(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.registry(r.Context()).Reject(r.PathValue("id")))
}
