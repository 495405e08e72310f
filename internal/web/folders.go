package web

import (
	"net/http"

	"facelive/internal/store"
)

func (s *server) listFolders(w http.ResponseWriter, _ *http.Request) error {
	folders, err := s.Folders.List()
	if err != nil {
		return err
	}
	return reply(w, map[string]any{"roots": s.Folders.Roots, "folders": folders})
}

func (s *server) browseFolder(w http.ResponseWriter, r *http.Request) error {
	listing, err := s.Folders.Roots.Browse(r.URL.Query().Get("path"))
	if err != nil {
		return err
	}
	return reply(w, listing)
}

func (s *server) addFolder(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Path string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	folder, err := s.Folders.Add(given.Path)
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, folder)
}

func (s *server) removeFolder(w http.ResponseWriter, r *http.Request) error {
	forget, err := flag(r, "forget")
	if err != nil {
		return err
	}
	tracks, err := s.Folders.Remove(r.URL.Query().Get("path"), forget)
	if err == nil && forget {
		err = s.registry(r.Context()).Log(store.DidEraseVideos)
	}
	if err != nil {
		return err
	}
	return reply(w, map[string]int{"tracks_erased": tracks})
}
