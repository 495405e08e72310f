package pipeline

import (
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/recognize"
)

// Kind says what happened to a track.
type Kind string

// The kinds of event.
const (
	Started Kind = "started"
	Changed Kind = "changed" // its status, its person, or whether it is a picture or a fixture
	Ended   Kind = "ended"
)

// Event is a track as it stood when something happened to it.
type Event struct {
	Kind  Kind
	Track Track
}

// Track is a snapshot of one face followed through the video. Listeners may keep it, but not change it.
type Track struct {
	// ID counts a pipeline's tracks from 1.
	ID int
	// Visit is a UUID that tracks of one face share when they follow closely,
	// as after a glance away.
	Visit      string
	Start, End time.Duration
	Verdict    recognize.Verdict
	Labels     []Label
	// Picture means that the face never changes, like a photo on the wall. Fixture means
	// that it has been so for long enough that cameras take no more notice of it.
	Picture, Fixture bool
	// Box is where the face was last seen.
	Box face.Box
	// Flaw is the worst defect of that last view, such as blur.
	Flaw    detect.Flaw
	Samples []face.Sample
	// History is kept only with [Options.KeepHistory].
	History []face.Sample
	// Path is kept only with [Options.KeepPath].
	Path []Position
	// Crops go with Samples, and are kept only with [Options.KeepCrops].
	Crops []Crop
}

// Label is a change in the name shown. The name is empty when it is taken away.
type Label struct {
	Time time.Duration
	Name string
}

// Position is where a face was at a time.
type Position struct {
	Time time.Duration
	Box  face.Box
}

// Crop is a small picture of a face, with enough margin to align it again for
// any model. The detection is in the crop's own pixels.
type Crop struct {
	Picture   *capture.Frame
	Detection face.Detection
}

// NewCrop cuts a face out of a frame.
func NewCrop(f *capture.Frame, d face.Detection) (Crop, error) {
	const span, largest = 1.9, 288
	side := span * d.Box.Side()
	r := face.Around(d.Box.Centre(), side, side).Rect().Intersect(f.Bounds())
	area := face.Box{X: float64(r.Min.X &^ 1), Y: float64(r.Min.Y &^ 1), W: float64(r.Dx() &^ 1), H: float64(r.Dy() &^ 1)}
	scale := min(1, largest/side)
	view, err := f.SmoothView(area, int(area.W*scale), int(area.H*scale))
	if err != nil {
		return Crop{}, err
	}
	return Crop{view.Frame, d.Moved(view.FromSource)}, nil
}

// Face is what an overlay shows of a track at one moment.
type Face struct {
	Track   int // zero until the track has started
	Box     face.Box
	Verdict recognize.Verdict
	Flaw    detect.Flaw
	// Hidden means that the face was lost a moment ago, and Box is a guess.
	Hidden bool
	// Detection is from the detector's last look, at the time Detected.
	Detection face.Detection
	Detected  time.Duration
	// These are as in [Track].
	Visit   string
	Start   time.Duration
	Fixture bool
}

// AwaitsVerdict reports whether more looks at the face, at a time, are likely to give it one.
func (f Face) AwaitsVerdict(at time.Duration) bool {
	return !f.Hidden && awaitsVerdict(f.Verdict, at-f.Start)
}

func awaitsVerdict(v recognize.Verdict, age time.Duration) bool {
	const patience = 4 * time.Second // a face that is still undecided then is too poor
	return v.Status == recognize.Undecided && age < patience
}
