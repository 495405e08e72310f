package web

import "net/http"

func (s *server) discover(http.ResponseWriter, *http.Request) error {
	return refuse(http.StatusNotFound, "no cameras can be found")
}

func (s *server) listStreams(w http.ResponseWriter, r *http.Request) error { return s.discover(w, r) }
