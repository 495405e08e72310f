package web

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"

	"facelive/internal/base/jobs"
	"facelive/internal/engine/enroll"
	"facelive/internal/history"
	"facelive/internal/store"
)

func filterOf(r *http.Request) history.Filter {
	query := r.URL.Query()
	return history.Filter{With: query["with"], Files: query["file"], Cameras: query["camera"], From: query.Get("from"), To: query.Get("to")}
}

func (s *server) find(w http.ResponseWriter, r *http.Request) ([]store.Appearance, error) {
	who := r.URL.Query().Get("person")
	if who == "" && r.URL.Query().Get("file") == "" {
		return nil, refuse(http.StatusBadRequest, "give person, as a name or an id, or only file for everybody in it")
	}
	if err := s.awaitJob(w, r, jobs.Naming); err != nil {
		return nil, err
	}
	return s.History.Search(who, filterOf(r))
}

func (s *server) search(w http.ResponseWriter, r *http.Request) error {
	found, err := s.find(w, r)
	if err != nil {
		return err
	}
	return replyFound(w, r, found, nil)
}

func (s *server) searchPhoto(w http.ResponseWriter, r *http.Request) error {
	face, errFace := number(r, "face", 0, 1000)
	ask, errAsk := flag(r, "ask")
	if err := cmp.Or(errFace, errAsk); err != nil {
		return err
	}
	return s.withUpload(w, r, func(path string) error {
		s.decoding.Lock()
		defer s.decoding.Unlock()
		sought, found, err := s.History.SearchFace(r.Context(), path, enroll.Options{Face: face, Ask: ask}, filterOf(r))
		switch {
		case is[history.Unusable](err):
			return refusal(err)
		case err != nil:
			return err
		}
		return replyFound(w, r, found, sought)
	})
}

// replyFound takes the face that was sought as a JPEG, or nil.
func replyFound(w http.ResponseWriter, r *http.Request, found []store.Appearance, sought []byte) error {
	some, err := page(r, found)
	if err != nil {
		return err
	}
	answer := map[string]any{"count": len(found), "seconds": history.ScreenTime(found), "appearances": some}
	if sought != nil {
		answer["face"] = "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(sought)
	}
	return reply(w, answer)
}

func peopleIn(found []store.Appearance) (ids []string) {
	for _, a := range found {
		if a.Person != nil && !slices.Contains(ids, *a.Person) {
			ids = append(ids, *a.Person)
		}
	}
	return ids
}
