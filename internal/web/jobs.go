package web

import (
	"net/http"
	"time"

	"facelive/internal/base/jobs"
)

func (s *server) listJobs(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, s.Jobs.Statuses())
}

func (s *server) startJob(w http.ResponseWriter, r *http.Request) error {
	kind := jobs.Kind(r.PathValue("kind"))
	if kind == jobs.Indexing {
		return done(w, s.Folders.Retry())
	}
	return done(w, s.Jobs.Start(kind))
}

func (s *server) cancelJob(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.Jobs.Cancel(jobs.Kind(r.PathValue("kind"))))
}

// awaitJob asks for a job that a reply should reflect, and waits for it as long as the request
// allows. The job goes on if the request does not, and a header then says that the reply is behind.
func (s *server) awaitJob(w http.ResponseWriter, r *http.Request, kind jobs.Kind) error {
	seconds, err := number(r, "wait", 60, 600)
	if err != nil {
		return err
	}
	ended, err := s.Jobs.Request(kind)
	if err != nil {
		return err
	}
	select {
	case <-ended:
	case <-r.Context().Done():
	case <-time.After(time.Duration(seconds) * time.Second):
	}
	for _, job := range s.Jobs.Statuses() {
		if job.Kind == kind && job.State != jobs.Idle {
			w.Header().Set("Facelive-Pending", string(kind))
		}
	}
	return nil
}
