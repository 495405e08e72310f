package web

import "net/http"

func (s *server) profile(serve http.HandlerFunc) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !s.Config.Pprof {
			return refuse(http.StatusNotFound, "profiles are off; the setting pprof turns them on")
		}
		serve(w, r)
		return nil
	}
}
