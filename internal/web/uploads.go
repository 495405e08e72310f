package web

import (
	"encoding/gob"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"facelive/internal/engine/enroll"
	"facelive/internal/engine/pipeline"
	"facelive/internal/people"
	"facelive/internal/store"
)

// An upload is read once, and only its faces are kept, in a scratch file. Whatever is asked about them, it is not sent again.

const (
	uploadLife      = time.Hour
	mostFacesAtOnce = 200
)

var errNoUpload = refuse(http.StatusNotFound, "that upload is no longer there; send the file again")

func (s *server) uploadPath(id string) (string, error) {
	if uuid.Validate(id) != nil {
		return "", errNoUpload
	}
	return filepath.Join(s.Scratch, "faces-"+id), nil
}

func (s *server) addUpload(w http.ResponseWriter, r *http.Request) error {
	return s.withUpload(w, r, func(path string) error {
		found, err := s.People.FacesIn(r.Context(), path)
		if err != nil {
			return refusal(err)
		}
		var best []pipeline.Crop
		for _, crops := range found.Faces {
			best = append(best, crops[0])
		}
		pictures, err := picturesOf(best)
		if err != nil {
			return err
		}
		id := uuid.NewString()
		if err := s.keepUpload(id, found); err != nil {
			return explainFull(err)
		}
		return replyWith(w, http.StatusCreated, map[string]any{"id": id, "faces": pictures})
	})
}

func (s *server) keepUpload(id string, found enroll.Found) error {
	path, _ := s.uploadPath(id) // the id is new
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	time.AfterFunc(uploadLife, func() { os.Remove(path) })
	return errors.Join(gob.NewEncoder(file).Encode(found), file.Close())
}

func (s *server) removeUpload(w http.ResponseWriter, r *http.Request) error {
	path, err := s.uploadPath(r.PathValue("id"))
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errNoUpload
	}
	return done(w, err)
}

// chosenFace counts from 1, and may be zero for an upload's only face.
type chosenFace struct {
	Upload string
	Face   int
}

func (s *server) loadFace(chosen chosenFace) (people.Face, error) {
	path, err := s.uploadPath(chosen.Upload)
	if err != nil {
		return people.Face{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return people.Face{}, errNoUpload
	}
	defer file.Close()
	var found enroll.Found
	if err := gob.NewDecoder(file).Decode(&found); err != nil {
		return people.Face{}, err
	}
	if chosen.Face < 0 || chosen.Face > len(found.Faces) || chosen.Face == 0 && len(found.Faces) > 1 {
		return people.Face{}, refuse(http.StatusBadRequest, "for upload %s, give face, from 1 to %d", chosen.Upload, len(found.Faces))
	}
	return people.Face{Digest: found.Digest, Crops: found.Faces[max(chosen.Face, 1)-1]}, nil
}

// enrolment is what came of some faces.
type enrolment struct {
	Person  *store.Person `json:"person"` // nil if they are new, and no face was accepted
	Results []faceResult  `json:"results"`
}

type faceResult struct {
	Result  string   `json:"result"` // accepted, repeat or refused
	Refusal *problem `json:"refusal,omitempty"`
}

func (s *server) enrolUploads(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		subject
		Faces []chosenFace
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if len(given.Faces) == 0 || len(given.Faces) > mostFacesAtOnce {
		return refuse(http.StatusBadRequest, "give from 1 to %d faces", mostFacesAtOnce)
	}
	person, err := s.resolve(given.subject)
	faces := make([]people.Face, len(given.Faces))
	for i := 0; i < len(faces) && err == nil; i++ {
		faces[i], err = s.loadFace(given.Faces[i])
	}
	if err != nil {
		return err
	}
	person, offers, err := s.registry(r.Context()).EnrolFaces(r.Context(), person, faces, enroll.Options{Force: given.Force})
	if err != nil {
		return err
	}
	var outcome enrolment
	if person.ID != "" {
		outcome.Person = &person
	}
	for _, o := range offers {
		result := faceResult{Result: "accepted"}
		switch {
		case o.Err != nil:
			result = faceResult{"refused", new(problemOf(o.Err))}
		case o.Repeat:
			result.Result = "repeat"
		}
		outcome.Results = append(outcome.Results, result)
	}
	return reply(w, outcome)
}
