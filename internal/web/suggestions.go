package web

import (
	"errors"
	"net/http"

	"facelive/internal/base/jobs"
	"facelive/internal/people"
)

func (s *server) peoplePairs(w http.ResponseWriter, r *http.Request) error {
	limit, errLimit := number(r, "limit", 50, 500)
	person, errPerson := s.personIn(r)
	if err := errors.Join(errLimit, errPerson); err != nil {
		return err
	}
	if err := s.awaitJob(w, r, jobs.Naming); err != nil { // who was in view together goes by the names
		return err
	}
	pairs, err := s.History.PeoplePairs(person, limit)
	if err != nil {
		return err
	}
	return reply(w, pairs)
}

func (s *server) strangerPairs(w http.ResponseWriter, r *http.Request) error {
	limit, err := number(r, "limit", 50, 500)
	if err == nil {
		err = s.awaitJob(w, r, jobs.Grouping)
	}
	if err != nil {
		return err
	}
	pairs, err := s.History.StrangerPairs(limit)
	if err != nil {
		return err
	}
	for i := range pairs {
		for j, v := range pairs[i].Both {
			pairs[i].Both[j].Tracks = v.Tracks[:min(v.Count, clearest)]
		}
	}
	return reply(w, pairs)
}

func (s *server) listQuestions(w http.ResponseWriter, r *http.Request) error {
	if err := s.awaitJob(w, r, jobs.Naming); err != nil {
		return err
	}
	questions, err := s.History.Questions()
	if err != nil {
		return err
	}
	return reply(w, questions)
}

func (s *server) listNearMisses(w http.ResponseWriter, r *http.Request) error {
	limit, errLimit := number(r, "limit", 50, 500)
	person, errPerson := s.Library.Store.Person(r.PathValue("id"))
	if err := errors.Join(errLimit, errPerson); err != nil {
		return err
	}
	if err := s.awaitJob(w, r, jobs.Naming); err != nil {
		return err
	}
	some, count, err := s.History.NearMisses(person.ID, limit)
	if err != nil {
		return err
	}
	return reply(w, map[string]any{"count": count, "appearances": some})
}

func (s *server) answerNearMisses(w http.ResponseWriter, r *http.Request) error {
	var given people.Answers
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	made, err := s.registry(r.Context()).Answer(r.Context(), r.PathValue("id"), given)
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, made)
}

func (s *server) tellPeopleApart(w http.ResponseWriter, r *http.Request) error {
	var given struct{ From string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if given.From == "" {
		return refuse(http.StatusBadRequest, "give from, as a person's id")
	}
	d, err := s.registry(r.Context()).TellApart(r.Context(), r.PathValue("id"), given.From)
	return done(w, decided(w, d, err))
}

func (s *server) tellStrangersApart(w http.ResponseWriter, r *http.Request, id int64) error {
	var given struct{ From int64 }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	d, err := s.registry(r.Context()).TellStrangersApart(r.Context(), id, given.From)
	return done(w, decided(w, d, err))
}
