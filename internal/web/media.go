package web

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/url"
	"time"

	"facelive/capture"
	"facelive/internal/cameras"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
)

// A client that takes no data for this long has gone.
const writeLimit = 10 * time.Second

// watchable returns an online camera, and takes a viewer's seat.
func (s *server) watchable(w http.ResponseWriter, r *http.Request) (camera *cameras.Camera, release func(), err error) {
	camera, err = s.Hub.Camera(r.PathValue("camera"))
	if err != nil {
		return nil, nil, err
	}
	status := camera.Status()
	if status.Paused { // it may take a moment to close
		status.State = cameras.Paused
	}
	if state := status.State; state != cameras.Online {
		w.Header().Set("Retry-After", "1")
		return nil, nil, refuse(http.StatusConflict, "the camera is %s", state)
	}
	release, err = s.viewers.take("viewers can watch at once; stream.max_viewers raises that")
	return camera, release, err
}

// offerOptions leaves PATCH out, so that no client tries to trickle candidates.
func offerOptions(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Accept-Post", "application/sdp")
	w.Header().Set("Access-Control-Allow-Methods", "OPTIONS, POST, DELETE")
	return done(w, nil)
}

func (s *server) whep(w http.ResponseWriter, r *http.Request) error {
	offer, err := readBody(w, r, "application/sdp", megabyte)
	if err != nil {
		return err
	}
	plain, err := flag(r, "plain")
	if err != nil {
		return err
	}
	camera, release, err := s.watchable(w, r)
	if err != nil {
		return err
	}
	id, answer, err := s.Peers.Watch(accessOf(r), string(offer), camera.Broadcast, plain, release)
	if err != nil {
		return err
	}
	return s.answer(w, "whep", camera.Name(), id, answer)
}

func senderName(r *http.Request) (string, error) {
	name, err := config.CameraName(r.PathValue("camera"))
	if err != nil {
		return "", refuse(http.StatusBadRequest, "%v", err)
	}
	return name, nil
}

// sendersCamera makes the camera if need be, unless the sender asks it not to, so that a late frame cannot undo a removal.
func (s *server) sendersCamera(r *http.Request, settings config.Camera) (*cameras.Camera, error) {
	existing, err := flag(r, "existing")
	if existing {
		_, err = s.Hub.Camera(settings.Name)
	}
	if err != nil {
		return nil, err
	}
	return s.Hub.AddGuest(settings)
}

func (s *server) whip(w http.ResponseWriter, r *http.Request) error {
	name, err := senderName(r)
	if err != nil {
		return err
	}
	offer, err := readBody(w, r, "application/sdp", megabyte)
	if err != nil {
		return err
	}
	id, answer, err := s.Peers.Receive(accessOf(r), string(offer), name, func() (stream.Inlet, error) {
		return s.sendersCamera(r, config.Camera{Name: name, Source: config.Whip})
	})
	if err != nil {
		return err
	}
	return s.answer(w, "whip", name, id, answer)
}

func (s *server) answer(w http.ResponseWriter, protocol, camera, id, sdp string) error {
	w.Header().Set("Location", fmt.Sprintf("%s/%s/%s/%s", s.Config.Access.BasePath, protocol, url.PathEscape(camera), id))
	w.Header().Set("Content-Type", "application/sdp")
	w.WriteHeader(http.StatusCreated)
	_, _ = io.WriteString(w, sdp) // a peer that has gone times out
	return nil
}

// endSession answers 200, which mediamtx and OBS insist on.
func (s *server) endSession(_ http.ResponseWriter, r *http.Request) error {
	if !s.Peers.End(r.PathValue("session")) {
		return refuse(http.StatusNotFound, "there is no such session")
	}
	return nil
}

func (s *server) receiveFrame(w http.ResponseWriter, r *http.Request) error {
	return s.receiveFrameAs(w, r, config.WatchRole)
}

func (s *server) receiveFrameAs(w http.ResponseWriter, r *http.Request, role config.Role) error {
	name, err := senderName(r)
	if err != nil {
		return err
	}
	frame, err := readBody(w, r, "image/jpeg", 8*megabyte)
	if err != nil {
		return err
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(frame))
	if err != nil {
		return refuse(http.StatusBadRequest, "the frame is not a JPEG picture")
	}
	if size.Width*size.Height > 4096*2160 {
		return refuse(http.StatusRequestEntityTooLarge, "too large: the limit for a sent frame is 4096×2160")
	}
	camera, err := s.sendersCamera(r, config.Camera{Name: name, Source: config.Whip, Role: role})
	if err != nil {
		return err
	}
	s.Peers.EndSender(name) // the latest sender has the camera
	camera.Put(capture.Packet{Codec: capture.JPEG, Data: frame})
	return done(w, nil)
}

// watchJPEG takes a viewer's seat, until leave is called.
func (s *server) watchJPEG(w http.ResponseWriter, r *http.Request) (viewer *stream.Viewer, leave func(), err error) {
	plain, err := flag(r, "plain")
	if err != nil {
		return nil, nil, err
	}
	camera, release, err := s.watchable(w, r)
	if err != nil {
		return nil, nil, err
	}
	viewer = camera.Broadcast.Choose(plain).WatchJPEG()
	return viewer, func() {
		viewer.Close()
		release()
	}, nil
}

func (s *server) snapshot(w http.ResponseWriter, r *http.Request) error {
	marked, err := flag(r, "marks")
	if err != nil {
		return err
	}
	viewer, leave, err := s.watchJPEG(w, r)
	if err != nil {
		return err
	}
	defer leave()
	select {
	case unit, open := <-viewer.Units:
		if open && marked {
			return send(w, "image/jpeg", unit.MarkedJPEG())
		}
		if open {
			return send(w, "image/jpeg", unit.Data)
		}
	case <-r.Context().Done():
	case <-time.After(writeLimit):
	}
	return refuse(http.StatusConflict, "the camera gives no picture")
}

// mjpeg never carries marks, since a kiosk's tablet may watch it and may not learn names.
func (s *server) mjpeg(w http.ResponseWriter, r *http.Request) error {
	viewer, leave, err := s.watchJPEG(w, r)
	if err != nil {
		return err
	}
	defer leave()
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
	// A browser shows a picture when it sees the boundary after it.
	for alive := push(w, "--frame\r\n"); alive; {
		select {
		case <-r.Context().Done():
			return nil
		case unit, open := <-viewer.Units:
			alive = open && push(w, "Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n--frame\r\n", len(unit.Data), unit.Data)
		}
	}
	return nil
}

// push sends part of an endless reply at once, and reports whether the client is still there.
func push(w http.ResponseWriter, format string, args ...any) bool {
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold it back
	control := http.NewResponseController(w)
	if control.SetWriteDeadline(time.Now().Add(writeLimit)) != nil {
		return false
	}
	_, err := fmt.Fprintf(w, format, args...)
	// HTTP/2 resets a stream at its deadline, even with nothing to write.
	return err == nil && control.Flush() == nil && control.SetWriteDeadline(time.Time{}) == nil
}
