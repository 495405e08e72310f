package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"facelive/internal/engine/enroll"
	"facelive/internal/store"
)

const maxUpload = 64 * megabyte

// subject says whom a face belongs to: a person by id, or a name, which makes a
// person if nobody has it.
type subject struct {
	Person, Name    string
	Force, Together bool
}

func (s *server) resolve(whom subject) (store.Person, error) {
	if whom.Person != "" {
		return s.Library.Store.Person(whom.Person)
	}
	return s.Library.Store.FindOrNew(whom.Name)
}

// enrol adds the face in a file, and replies with its person.
func (s *server) enrol(w http.ResponseWriter, r *http.Request, whom subject, face int, path string) error {
	person, err := s.resolve(whom)
	if err != nil {
		return err
	}
	person, offer, err := s.registry(r.Context()).EnrolFile(r.Context(), person, path, enroll.Options{Face: face, Force: whom.Force})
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

func refusal(err error) error {
	p := problem{status: http.StatusUnprocessableEntity, Message: err.Error(), CanForce: is[enroll.Doubt](err)}
	several, _ := errors.AsType[enroll.SeveralFaces](err)
	for _, crop := range several.Crops {
		jpeg, err := crop.Picture.JPEG(80)
		if err != nil {
			return err
		}
		p.Message = fmt.Sprintf("%v; pick one with face, from 1", several)
		p.Faces = append(p.Faces, "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(jpeg))
	}
	return p
}

func (s *server) upload(w http.ResponseWriter, r *http.Request) error {
	face, errFace := number(r, "face", 0, 1000)
	force, errForce := flag(r, "force")
	if err := errors.Join(errFace, errForce); err != nil {
		return err
	}
	whom := subject{Person: r.URL.Query().Get("person"), Name: r.URL.Query().Get("name"), Force: force}
	return s.withUpload(w, r, func(path string) error { return s.enrol(w, r, whom, face, path) })
}

// withUpload puts a request's body in a scratch file, since video can be read only from one.
func (s *server) withUpload(w http.ResponseWriter, r *http.Request, use func(path string) error) error {
	switch {
	case r.ContentLength > maxUpload:
		return &http.MaxBytesError{Limit: maxUpload}
	case strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/"):
		return refuse(http.StatusUnsupportedMediaType, "send the file itself as the body, not a form")
	}
	release, err := s.uploads.take("uploads can be under way at once")
	if err != nil {
		return err
	}
	defer release()
	file, err := os.CreateTemp(s.Scratch, "upload")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(receive(w, r, file), file.Close()); err != nil {
		return err
	}
	return use(file.Name())
}

// receive has a time limit, or uploads that stall would keep their seats for good.
func receive(w http.ResponseWriter, r *http.Request, file io.Writer) error {
	const minutes = 10
	control := http.NewResponseController(w)
	if err := control.SetReadDeadline(time.Now().Add(minutes * time.Minute)); err != nil {
		return err
	}
	_, err := io.Copy(file, http.MaxBytesReader(w, r.Body, maxUpload))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "an upload must be sent within %d minutes", minutes)
	}
	return errors.Join(err, control.SetReadDeadline(time.Time{}))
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
