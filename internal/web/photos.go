package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"

	"facelive/internal/engine/enroll"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// subject says whom a face belongs to: a person by id, or a name, which makes a
// person if nobody has it, or with New in any case.
type subject struct {
	Person, Name         string
	New, Force, Together bool
}

func (s *server) resolve(whom subject) (store.Person, error) {
	if whom.Person != "" {
		return s.Library.Store.Person(whom.Person)
	}
	return s.Library.Store.Subject(whom.Name, whom.New)
}

// enrol adds the face in a file, and replies with its person.
func (s *server) enrol(w http.ResponseWriter, r *http.Request, whom subject, options enroll.Options, path string) error {
	person, err := s.resolve(whom)
	if err != nil {
		return err
	}
	person, offer, err := s.registry(r.Context()).EnrolFile(r.Context(), person, path, options)
	if err != nil {
		return err
	}
	switch {
	case offer.Err != nil:
		return refusal(offer.Err)
	case offer.Repeat:
		return reply(w, person)
	}
	return replyWith(w, http.StatusCreated, person)
}

// refusal is the answer to a file in which there is no face to take.
func refusal(err error) error {
	p := problemOf(err)
	p.status = http.StatusUnprocessableEntity
	if several, ok := errors.AsType[enroll.SeveralFaces](err); ok {
		p.Message = fmt.Sprintf("%v; pick one with face, from 1", several)
		if p.Faces, err = picturesOf(several.Crops); err != nil {
			return err
		}
	}
	return p
}

// picturesOf returns data URLs.
func picturesOf(crops []pipeline.Crop) (pictures []string, err error) {
	for _, crop := range crops {
		jpeg, err := crop.Picture.JPEG(80)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, dataURL(jpeg))
	}
	return pictures, nil
}

func dataURL(jpeg []byte) string {
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg)
}

// enrolOptions reads those that a request gives.
func enrolOptions(r *http.Request) (enroll.Options, error) {
	face, errFace := number(r, "face", 0, 1000)
	force, errForce := flag(r, "force")
	ask, errAsk := flag(r, "ask")
	return enroll.Options{Face: face, Force: force, Ask: ask}, errors.Join(errFace, errForce, errAsk)
}

func (s *server) upload(w http.ResponseWriter, r *http.Request) error {
	options, errOptions := enrolOptions(r)
	namesake, errNew := flag(r, "new")
	whom := subject{Person: r.URL.Query().Get("person"), Name: r.URL.Query().Get("name"), New: namesake}
	_, errWhom := s.resolve(whom) // before gigabytes are sent in vain
	if err := errors.Join(errOptions, errNew, errWhom); err != nil {
		return err
	}
	return s.withUpload(w, r, func(path string) error { return s.enrol(w, r, whom, options, path) })
}

func (s *server) showPhoto(w http.ResponseWriter, r *http.Request) error {
	photo, err := s.Library.Store.Photo(r.PathValue("id"))
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", photo.Crop)
}

func (s *server) movePhoto(w http.ResponseWriter, r *http.Request) error {
	var whom subject
	if err := readJSON(w, r, &whom); err != nil {
		return err
	}
	person, err := s.resolve(whom)
	if err != nil {
		return err
	}
	d, err := s.registry(r.Context()).MovePhoto(r.Context(), r.PathValue("id"), person)
	return done(w, decided(w, d, err))
}

func (s *server) erasePhoto(w http.ResponseWriter, r *http.Request) error {
	removed, err := s.registry(r.Context()).RemovePhotos(r.Context(), r.PathValue("id"))
	if err == nil && removed == 0 {
		return store.ErrNotFound
	}
	return done(w, err)
}
