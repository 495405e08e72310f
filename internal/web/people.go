package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"facelive/internal/base/names"
	"facelive/internal/people"
	"facelive/internal/store"
)

func (s *server) peopleRoutes() []route {
	return []route{
		{"GET /api/people", viewer, s.listPeople},
		{"POST /api/people", administrator, s.addPerson},
		{"GET /api/people/{id}", viewer, s.showPerson},
		{"PATCH /api/people/{id}", administrator, s.renamePerson},
		{"DELETE /api/people/{id}", administrator, s.erasePerson},
		{"GET /api/people/{id}/portrait.jpg", viewer, ofAllCameras(s.portrait)},
		{"PUT /api/people/{id}/portrait", administrator, s.choosePortrait},
		{"POST /api/people/{id}/merge", administrator, s.mergePerson},
		{"POST /api/people/{id}/erasure", administrator, s.erasure},
		{"POST /api/photos", administrator, s.upload},
		{"GET /api/photos/{id}", viewer, ofAllCameras(s.showPhoto)},
		{"PATCH /api/photos/{id}", administrator, s.movePhoto},
		{"DELETE /api/photos/{id}", administrator, s.erasePhoto},

		{"GET /api/uploads/room", administrator, s.askRoom},
		{"POST /api/uploads", administrator, s.addUpload},
		{"DELETE /api/uploads/{id}", administrator, s.removeUpload},
		{"POST /api/enrolments", administrator, s.enrolUploads},

		{"GET /api/suggestions/people", administrator, s.peoplePairs},
		{"GET /api/suggestions/strangers", administrator, s.strangerPairs},
		{"GET /api/suggestions/near-misses", administrator, s.listQuestions},
		{"GET /api/people/{id}/near-misses", administrator, s.listNearMisses},
		{"POST /api/people/{id}/near-misses", administrator, s.answerNearMisses},
		{"POST /api/people/{id}/differ", administrator, s.tellPeopleApart},
		{"POST /api/strangers/{id}/differ", administrator, withNumber(s.tellStrangersApart)},
	}
}

func (s *server) replyPerson(w http.ResponseWriter, status int, id string) error {
	person, err := s.Library.Store.Person(id)
	if err != nil {
		return err
	}
	return replyWith(w, status, person)
}

// personIn returns the id of the person whom a query names, or nothing.
func (s *server) personIn(r *http.Request) (string, error) {
	who := r.URL.Query().Get("person")
	if who == "" {
		return "", nil
	}
	person, err := s.Library.Store.Find(who)
	person, err = s.visiblePerson(callerOf(r.Context()), person, err)
	return person.ID, err
}

func (s *server) listPeople(w http.ResponseWriter, r *http.Request) error {
	everyone, err := s.Library.Store.People()
	if err == nil {
		everyone, err = s.visiblePeople(callerOf(r.Context()), everyone...)
	}
	if err != nil {
		return err
	}
	return reply(w, matching(r, everyone, func(p store.Person) string { return p.Name }))
}

// matching keeps the items whose text holds the words in q.
func matching[T any](r *http.Request, items []T, text func(T) string) []T {
	query := strings.TrimSpace(r.URL.Query().Get("q"))
	if query == "" {
		return items
	}
	words, err := store.CleanName(query)
	if err != nil { // then it is part of no name
		return []T{}
	}
	matches := names.Matcher(words)
	return slices.DeleteFunc(items, func(item T) bool { return !matches(text(item)) })
}

func (s *server) addPerson(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Name string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	person, err := s.registry(r.Context()).Add(given.Name, true)
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, person)
}

func (s *server) showPerson(w http.ResponseWriter, r *http.Request) error {
	c := callerOf(r.Context())
	person, err := s.Library.Store.Person(r.PathValue("id"))
	person, err = s.visiblePerson(c, person, err)
	if err != nil {
		return err
	}
	shown := struct {
		store.Person
		PhotoIDs []string                    `json:"photo_ids"`
		Portrait string                      `json:"portrait,omitempty"`
		Origins  map[string]store.Appearance `json:"origins,omitempty"`
	}{Person: person, PhotoIDs: []string{}}
	if c.seesAll() {
		shown.PhotoIDs, err = s.Library.Store.PhotoIDs(person.ID)
	}
	if err == nil && len(shown.PhotoIDs) > 0 {
		shown.Portrait, err = s.Library.Store.Portrait(person.ID)
	}
	if err == nil && c.Role != store.Viewer { // a viewer sees nothing of files
		shown.Origins, err = s.Library.Store.PhotoOrigins(person.ID)
	}
	if err != nil {
		return err
	}
	return reply(w, shown)
}

func (s *server) renamePerson(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Name string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	return done(w, s.registry(r.Context()).Rename(r.Context(), r.PathValue("id"), given.Name))
}

func (s *server) mergePerson(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		Into            string
		Force, Together bool
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if given.Into == "" {
		return refuse(http.StatusBadRequest, "give into, as a person's id")
	}
	d, err := s.registry(r.Context()).Merge(r.Context(), r.PathValue("id"), given.Into, given.Force || given.Together)
	if is[people.SeenTogether](err) {
		return problem{status: http.StatusConflict, Message: err.Error(), CanForce: true, SeenTogether: true}
	}
	return done(w, decided(w, d, err))
}

func (s *server) erasePerson(w http.ResponseWriter, r *http.Request) error {
	return s.eraseUnasked(w, r, people.Everything)
}

// eraseUnasked is for the routes that offer no choice. A header counts the doubtful faces that are left.
func (s *server) eraseUnasked(w http.ResponseWriter, r *http.Request, scope people.Scope) error {
	erased, err := s.registry(r.Context()).Erase(r.Context(), r.PathValue("id"), scope, nil)
	if err == nil {
		erased.Log(s.Log)
		w.Header().Set("Facelive-Doubtful", strconv.Itoa(len(erased.Doubtful)))
	}
	return done(w, err)
}

func (s *server) erasure(w http.ResponseWriter, r *http.Request) error {
	given := struct {
		Scope  people.Scope
		Also   []string
		DryRun bool `json:"dry_run"`
	}{Scope: people.Everything}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if !slices.Contains([]people.Scope{people.Everything, people.Consent, people.Membership}, given.Scope) {
		return refuse(http.StatusBadRequest, "scope must be everything, consent or membership")
	}
	erase := s.registry(r.Context()).Erase
	if given.DryRun {
		erase = s.registry(r.Context()).PlanErasure
	}
	erased, err := erase(r.Context(), r.PathValue("id"), given.Scope, given.Also)
	if err != nil {
		return err
	}
	return reply(w, erased)
}

func (s *server) portrait(w http.ResponseWriter, r *http.Request) error {
	photo, err := s.Library.Store.Portrait(r.PathValue("id"))
	if err != nil {
		return err
	}
	r.SetPathValue("id", photo)
	return s.showPhoto(w, r)
}

func (s *server) choosePortrait(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Photo string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	return done(w, s.Library.Store.SetPortrait(r.PathValue("id"), given.Photo))
}
