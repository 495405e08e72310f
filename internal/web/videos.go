package web

import (
	"cmp"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"facelive/capture"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/overlay"
	"facelive/internal/history"
	"facelive/internal/store"
)

func (s *server) videoRoutes() []route {
	return []route{
		{"GET /api/videos", administrator, s.listVideos},
		{"GET /api/videos/{id}", administrator, s.showVideo},
		{"GET /api/videos/{id}/file", administrator, s.atFile(videoFile)},
		{"GET /api/videos/{id}/clip.mp4", administrator, s.atFile(s.videoClip)},
		{"GET /api/videos/{id}/picture.jpg", administrator, s.atFile(s.indexedPhoto)},
		{"GET /api/videos/{id}/playback", administrator, s.atFile(playback)},
		{"GET /api/videos/{id}/thumbnail.jpg", administrator, s.thumbnail},
		{"GET /api/videos/{id}/boxes", administrator, s.listBoxes},
		{"POST /api/videos/{id}/boxes", administrator, s.atFile(s.traceVideo)},

		{"GET /api/folders", administrator, s.listFolders},
		{"POST /api/folders", administrator, s.addFolder},
		{"DELETE /api/folders", administrator, s.removeFolder},
		{"GET /api/folders/browse", administrator, s.browseFolder},
	}
}

func (s *server) videoFilter(r *http.Request) (f store.VideoFilter, err error) {
	var errStrangers, errFrom, errTo error
	f.Strangers, errStrangers = flag(r, "strangers")
	f.From, errFrom = moment(r, "from", false)
	f.To, errTo = moment(r, "to", true)
	kind := r.URL.Query().Get("kind")
	f.NoPhotos, f.NoVideos = kind == "video", kind == "photo"
	if kind != "" && !f.NoPhotos && !f.NoVideos {
		return f, refuse(http.StatusBadRequest, "kind must be video or photo")
	}
	for _, who := range r.URL.Query()["person"] {
		person, err := s.Library.Store.Find(who)
		if err != nil {
			return f, err
		}
		f.People = append(f.People, person.ID)
	}
	return f, cmp.Or(errStrangers, errFrom, errTo)
}

func (s *server) listVideos(w http.ResponseWriter, r *http.Request) error {
	filter, err := s.videoFilter(r)
	if err == nil && (r.URL.Query().Has("wait") || filter.Strangers || len(filter.People) > 0) {
		err = s.awaitJob(w, r, jobs.Grouping)
	}
	if err != nil {
		return err
	}
	names, err := s.Library.Store.VideoNames(filter)
	if err != nil {
		return err
	}
	names = matching(r, names, func(v store.VideoName) string { return v.Source })
	some, err := page(r, names)
	if err != nil {
		return err
	}
	var ids []string
	for _, v := range some {
		ids = append(ids, v.ID)
	}
	cards, err := s.Library.Store.VideoCards(ids)
	if err != nil {
		return err
	}
	for i := range cards {
		cards[i].Thumbnail = cards[i].Thumbnail && s.showsRecordings() == nil
	}
	w.Header().Set("Facelive-Total", strconv.Itoa(len(names)))
	return reply(w, cards)
}

func (s *server) showVideo(w http.ResponseWriter, r *http.Request) error {
	video, err := s.Library.Store.Video(r.PathValue("id"))
	if err == nil {
		err = s.awaitJob(w, r, jobs.Grouping)
	}
	if err != nil {
		return err
	}
	appearances, err := s.Library.Store.AppearancesIn(video.ID)
	if err != nil {
		return err
	}
	return reply(w, struct {
		store.Video
		Appearances []store.Appearance `json:"appearances"`
	}{video, appearances})
}

func (s *server) listBoxes(w http.ResponseWriter, r *http.Request) error {
	from, errFrom := number(r, "from", 0, math.MaxInt32)
	to, errTo := number(r, "to", math.MaxInt32, math.MaxInt32)
	video, err := s.Library.Store.Video(r.PathValue("id"))
	if err := cmp.Or(errFrom, errTo, err); err != nil {
		return err
	}
	boxes, err := s.Library.Store.BoxesIn(video.ID, float64(from), float64(to))
	if err != nil {
		return err
	}
	return reply(w, boxes)
}

func (s *server) traceVideo(w http.ResponseWriter, r *http.Request, _ string) error {
	s.History.WantTraced(r.PathValue("id"))
	return done(w, s.Jobs.Start(history.Tracing))
}

func (s *server) showsRecordings() error {
	if s.Hub.Settings().Blur != overlay.BlurNone {
		return refuse(http.StatusForbidden, "recordings are not shown while faces are blurred")
	}
	return nil
}

func (s *server) thumbnail(w http.ResponseWriter, r *http.Request) error {
	if err := s.showsRecordings(); err != nil {
		return err
	}
	jpeg, err := s.History.Thumbnail(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}

// playback tells a player how the file's own times differ from ours, which count from its first frame.
func playback(w http.ResponseWriter, r *http.Request, path string) error {
	f, err := capture.Probe(r.Context(), path)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	return reply(w, map[string]any{"start": f.Start.Seconds(), "lead": f.Lead.Seconds(), "width": f.Width, "height": f.Height, "rate": f.Rate})
}

// atFile gives a handler the path of an indexed file. A request names only an id, so no other file can be reached.
func (s *server) atFile(handle func(w http.ResponseWriter, r *http.Request, path string) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := s.showsRecordings(); err != nil {
			return err
		}
		path, err := s.History.Locate(r.PathValue("id"))
		if err != nil {
			return err
		}
		return handle(w, r, path)
	}
}

// videoFile names no type by the file's name, which could make it a page. A browser tells video by its content.
func videoFile(w http.ResponseWriter, r *http.Request, path string) error {
	return serveFile(w, r, path, "application/octet-stream")
}

func serveFile(w http.ResponseWriter, r *http.Request, path, mediaType string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	w.Header().Set("Content-Type", mediaType)
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (s *server) videoClip(w http.ResponseWriter, r *http.Request, _ string) error {
	const longest = 20
	start, errStart := number(r, "start", 0, math.MaxInt32)
	seconds, errSeconds := number(r, "seconds", longest, longest)
	if err := cmp.Or(errStart, errSeconds); err != nil {
		return err
	}
	release, err := s.cutters.take("clips can be made at once")
	if err != nil {
		return err
	}
	defer release()
	dir, err := os.MkdirTemp(s.Scratch, "clip")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	from, path := time.Duration(start)*time.Second, filepath.Join(dir, "clip.mp4")
	to := from + time.Duration(seconds)*time.Second - 1 // the frame at its end is the next piece's first
	first, err := s.History.WritePiece(r.Context(), history.Clip{Video: r.PathValue("id"), From: from, To: to}, path)
	if err != nil {
		return err
	}
	w.Header().Set("Facelive-Start", strconv.FormatFloat(first.Seconds(), 'f', -1, 64))
	return serveFile(w, r, path, "video/mp4")
}

func (s *server) indexedPhoto(w http.ResponseWriter, r *http.Request, path string) error {
	video, err := s.Library.Store.Video(r.PathValue("id"))
	if err != nil {
		return err
	}
	s.decoding.Lock()
	defer s.decoding.Unlock()
	photo, err := capture.ReadPhoto(path)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	view, err := photo.Fit(1920, 1920)
	if err != nil {
		return err
	}
	upright, err := view.Turned(video.Rotate / 90)
	if err != nil {
		return err
	}
	jpeg, err := upright.JPEG(88)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}
