package web

import (
	"net/http"
	"slices"
	"time"

	"facelive/internal/cameras/clips"
	"facelive/internal/engine/overlay"
	"facelive/internal/store"
	"facelive/recognize"
)

// withClip gives a handler the clip of the sighting in its path, unless that shows faces that are now to be hidden.
func (s *server) withClip(handle func(http.ResponseWriter, *http.Request, *clips.Clip) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		v, err := s.sighting(r)
		if err != nil {
			return err
		}
		clip, err := clips.Open(s.Library.Store, v.ID)
		if err != nil {
			return err
		}
		// A face whose name has been taken away was not hidden when it was recorded.
		now, then := s.Hub.BlurOf(v), overlay.Blur(clip.Segments[0].Blur)
		if !then.Covers(now) || now.Hides(v.Status) && v.SeenAs != "" && then != overlay.BlurAll {
			return refuse(http.StatusNotFound, "this clip shows faces that the blur setting now hides")
		}
		return handle(w, r, clip)
	}
}

func (s *server) clipFrame(w http.ResponseWriter, r *http.Request, clip *clips.Clip) error {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	f, err := clip.Frame(r.Context())
	if err != nil {
		return err
	}
	jpeg, err := f.JPEG(88)
	if err != nil {
		return err
	}
	return send(w, "image/jpeg", jpeg)
}

func (s *server) clipFile(w http.ResponseWriter, r *http.Request, clip *clips.Clip) error {
	original, err := flag(r, "original")
	if err != nil {
		return err
	}
	// A clip grows while its visit lasts. A player that asks for ranges of it must keep to one length.
	parts, err := number(r, "parts", len(clip.Segments), 1<<20)
	if err != nil {
		return err
	}
	clip.Segments = clip.Segments[:min(max(parts, 1), len(clip.Segments))]
	if clip.Format().Codec == "hevc" && !original {
		release, err := s.converters.take("clips can be converted at once")
		if err != nil {
			return err
		}
		defer release()
	}
	file, err := clip.File(r.Context(), original)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "video/mp4")
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

type clipFace struct {
	Sighting *string          `json:"sighting"`
	Status   recognize.Status `json:"status"`
	Person   *string          `json:"person"`
	Name     *string          `json:"name"`
	Boxes    [][5]float64     `json:"boxes"`
}

func (s *server) describeClip(w http.ResponseWriter, _ *http.Request, clip *clips.Clip) error {
	paths, err := clip.Paths()
	if err != nil {
		return err
	}
	faces := []clipFace{}
	for _, p := range paths {
		sightings, err := s.Library.Store.Sightings(store.SightingFilter{Visit: p.Visit, Limit: 100})
		if err != nil {
			return err
		}
		// They are the newest first.
		i := slices.IndexFunc(sightings, func(v store.Sighting) bool { return v.Track <= p.Track })
		if i >= 0 && sightings[i].Review != store.NotAPerson {
			v := sightings[i]
			faces = append(faces, clipFace{&v.ID, v.Status, v.Person, v.Name, p.Boxes})
		}
	}
	format := clip.Format()
	return reply(w, map[string]any{
		"start": clip.Began(), "duration": clip.Duration().Seconds(), "best": clip.Best.Sub(clip.Began()).Seconds(),
		"parts": len(clip.Segments), "codec": format.Codec, "sound": format.Sound, "faces": faces,
	})
}

// linkedPicture needs no login: the link is its own proof.
func (s *server) linkedPicture(w http.ResponseWriter, r *http.Request) error {
	jpeg, err := s.Links.Open(r.PathValue("link"), time.Now())
	if err != nil {
		return refuse(http.StatusNotFound, "this picture is no longer there")
	}
	w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin") // a dashboard or a mail program shows it
	return send(w, "image/jpeg", jpeg)
}
