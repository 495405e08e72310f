package cameras

import (
	"math"
	"slices"

	"facelive/internal/config"
	"facelive/internal/engine/overlay"
	"facelive/recognize"
)

// Status is a camera as JSON shows it. It holds no part of the camera's address.
type Status struct {
	ID         string               `json:"id"`
	Name       string               `json:"name"`
	Role       config.Role          `json:"role"`
	Strictness recognize.Strictness `json:"strictness"`
	Blur       overlay.Blur         `json:"blur"`
	Kind       config.Kind          `json:"kind"`
	Origin     config.Origin        `json:"origin"`
	State      State                `json:"state"`
	Reason     string               `json:"reason,omitempty"`
	Paused     bool                 `json:"paused"`
	Removable  bool                 `json:"removable"`
	Clips      bool                 `json:"clips"`
	// ClipsProblem says why none are stored just now.
	ClipsProblem string `json:"clips_problem,omitempty"`
	// Rotate is how far the picture is turned clockwise, in degrees, whether set or noticed.
	Rotate int `json:"rotate"`
	Width  int `json:"width"`
	Height int `json:"height"`
	FPS    int `json:"fps"`
	// FaceSize is the median width of recent faces, in pixels, or 0 before the first.
	FaceSize int `json:"face_size"`
	// Looks is how many frames a second are analysed, and Delay how many milliseconds after they came.
	Looks float64 `json:"looks_per_second"`
	Delay int     `json:"delay_ms"`
	// Dozing means that nothing happens before it, so that its video is not decoded.
	Dozing     bool         `json:"dozing"`
	Overloaded bool         `json:"overloaded"`
	Viewers    int          `json:"viewers"`
	Faces      []StatusFace `json:"faces"`
}

// StatusFace is a face in view.
type StatusFace struct {
	Track  int              `json:"track"`
	Box    [4]int           `json:"box"`
	Status recognize.Status `json:"status"`
	Name   string           `json:"name,omitempty"`
	Person string           `json:"person,omitempty"`
	Flaw   string           `json:"flaw,omitempty"`
}

// Status returns how the camera stands now.
func (c *Camera) Status() Status {
	settings := c.Settings()
	s := Status{
		ID: c.id, Name: settings.Name, Role: settings.Role, Strictness: settings.Strictness, Blur: settings.Blur, Kind: settings.Kind(),
		Origin: settings.Origin, Removable: settings.Origin == config.Guest || settings.Origin == config.FromApp,
		Rotate: 90 * int(c.quarters.Load()), Viewers: c.Broadcast.Viewers() + c.Broadcast.Passing(), Faces: []StatusFace{},
	}
	c.mutex.Lock()
	s.State, s.Reason, s.Paused = c.state, c.reason, c.paused
	c.mutex.Unlock()

	a := c.analyst
	s.Clips = c.keepsClips()
	if recorder := a.clips.Load(); recorder != nil {
		s.ClipsProblem = recorder.Problem()
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	s.Width, s.Height = a.view.width, a.view.height
	if s.State == Online && a.view.interval > 0 {
		s.FPS = int(math.Round(1 / a.view.interval.Seconds()))
	}
	s.Looks, s.Delay = math.Round(10*a.load.rate)/10, int(a.load.delay.Milliseconds())
	if s.Dozing = c.dozing.Load(); s.Dozing {
		s.Looks, s.Delay = 0, 0
	}
	s.Overloaded, _ = c.hub.governor.state()
	if len(a.sizes) > 0 {
		s.FaceSize = int(slices.Sorted(slices.Values(a.sizes))[len(a.sizes)/2])
	}
	for _, f := range a.view.faces {
		if f.Track == 0 || f.Verdict.Dismissed {
			continue
		}
		r := f.Box.Rect()
		shown := StatusFace{Track: f.Track, Box: [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()}, Status: f.Verdict.Status, Name: f.Verdict.Name, Person: f.Verdict.Person}
		if shown.Status == recognize.Undecided {
			shown.Flaw = string(f.Flaw)
		}
		s.Faces = append(s.Faces, shown)
	}
	return s
}
