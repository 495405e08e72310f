package web

import (
	"bytes"
	"encoding/json"
	"net/http"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// event is a [cameras.Event] as JSON shows it.
type event struct {
	Kind   pipeline.Kind `json:"event"`
	Camera string        `json:"camera"`
	From   time.Time     `json:"from"`
	To     time.Time     `json:"to"`
	pipeline.Record
}

func eventOf(e cameras.Event) event {
	e.Track.Path = nil
	return event{e.Kind, e.Camera, e.From.UTC().Round(time.Millisecond), e.To.UTC().Round(time.Millisecond), e.Track.Record(e.Camera)}
}

func (s *server) here(w http.ResponseWriter, r *http.Request) error {
	present := []event{}
	for _, e := range s.Hub.Here() {
		if shown, visible := s.visibleEvent(callerOf(r.Context()), e); visible {
			present = append(present, shown)
		}
	}
	return reply(w, present)
}

func (s *server) health(w http.ResponseWriter, _ *http.Request) error {
	if err := s.Library.Store.CheckFolder(); err != nil {
		return err
	}
	return reply(w, map[string]string{"status": "ok"})
}

func (s *server) status(w http.ResponseWriter, r *http.Request) error {
	settings, c := s.Hub.Settings(), callerOf(r.Context())
	status := map[string]any{
		"role": c.Role, "all_cameras": c.seesAll(), "logged_in": c.ID != "",
		"kiosk": s.hasKiosk(), "pack": s.Library.Pack.Name(), "watch": s.Watch, "blur": settings.Blur, "strictness": settings.Strictness,
		"keep_days": settings.Keep.Days, "keep_stranger_days": settings.Keep.StrangerDays, "max_upload_bytes": maxUpload,
	}
	if c.Kind == store.User {
		status["user"] = c.Name
	}
	return reply(w, status)
}

func (s *server) metrics(w http.ResponseWriter, r *http.Request) error {
	s.Hub.Metrics.Handler().ServeHTTP(w, r)
	return nil
}

func (s *server) events(w http.ResponseWriter, r *http.Request) error {
	withCameras, err := flag(r, "cameras")
	if err != nil {
		return err
	}
	release, err := s.listeners.take("event streams can be open at once")
	if err != nil {
		return err
	}
	defer release()
	events, cancel := s.Hub.Subscribe(256)
	defer cancel()

	var looks <-chan time.Time
	if withCameras {
		looks = time.Tick(150 * time.Millisecond)
	}
	heartbeat := time.Tick(15 * time.Second)
	var shown []byte
	c := callerOf(r.Context())
	w.Header().Set("Content-Type", "text/event-stream")
	for alive := push(w, "retry: 1000\n\n"); alive; {
		select {
		case <-r.Context().Done():
			return nil
		case <-heartbeat:
			alive = push(w, ":\n\n")
		case e, open := <-events:
			if !open {
				return nil
			}
			if e, visible := s.visibleEvent(c, e); visible {
				data, err := json.Marshal(e)
				alive = err == nil && push(w, "event: %s\ndata: %s\n\n", e.Kind, data)
			}
		case <-looks:
			if data, err := json.Marshal(s.cameraStatuses(c)); err == nil && !bytes.Equal(data, shown) {
				shown, alive = data, push(w, "event: cameras\ndata: %s\n\n", data)
			}
		}
	}
	return nil
}
