package pipeline

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"facelive/capture"
	"facelive/face"
)

const (
	// A face is a picture once it has not changed for pictureAfter, and a fixture after fixtureAfter.
	// The first mistake costs little. The second hides a person from the cameras, so it waits longer.
	pictureAfter, fixtureAfter = 15 * time.Second, 45 * time.Second
	// patience is how many seconds of stillness make up for one of change, so that
	// somebody who has walked in and dozed off is not taken for a picture.
	patience = 20
	// wakeAfter is how much change shows that a picture is alive after all. A light that
	// is switched, a knock to the camera or a passer-by makes less.
	wakeAfter = 3 * time.Second
	// exposure is for how long frames are summed before they are compared.
	exposure = 500 * time.Millisecond
	// leastChange is the loss of correlation, beyond that from noise, that counts as a change.
	leastChange = 0.05
	// plainWidth is the width in pixels under which compression blurs into a face's detail, so that more is needed.
	plainWidth = 100
)

// stillness tells a picture from a living face. It watches a fixed part of the frame and does not
// follow the face, since a head that seems still drifts by more than the detector can measure.
type stillness struct {
	picture, fixture bool

	area      face.Box
	reference []float64 // the sum of the area's detail in the exposures since it last changed
	halves    [2]patch  // this exposure's even and odd frames
	frames    int
	opened    time.Duration // when this exposure began

	still   time.Duration // since the last change; a picture's runs on
	changed time.Duration // spent changing; a picture's fades
}

// watch takes a frame in which the face was seen.
func (s *stillness) watch(f *capture.Frame, box face.Box) {
	if s.area.W == 0 {
		s.area = box
	}
	if s.frames == 0 {
		s.opened = f.Time
	}
	s.halves[s.frames%2].add(f, s.area)
	s.frames++
	if s.frames < 2 || f.Time-s.opened < exposure-Beat-beatTolerance {
		return
	}
	lasted := min(f.Time-s.opened, 2*exposure) // a gap shows nothing
	lasted += lasted / time.Duration(s.frames-1)
	const reach = 2
	// The halves show the same moment, so what differs between them is noise.
	noise := 1 - floats.Dot(s.halves[0].detail(reach), s.halves[1].detail(reach))
	floats.Add(s.halves[0][:], s.halves[1][:])
	detail := s.halves[0].detail(reach)
	s.halves, s.frames = [2]patch{}, 0
	const mostNoise = 0.3 // more than this is a quick movement
	limit := leastChange*max(plainWidth/s.area.W, 1) + min(noise, mostNoise)
	switch {
	case s.reference == nil:
		s.reference = detail
	case 1-floats.Dot(detail, s.reference)/max(floats.Norm(s.reference, 2), 1) > limit:
		s.change(lasted)
		s.reference = detail
		if s.area.IoU(box) < 0.6 {
			s.area, s.reference = box, nil
		}
	default:
		floats.Add(s.reference, detail)
		s.rest(lasted)
	}
}

func (s *stillness) change(lasted time.Duration) {
	s.changed += lasted
	if !s.picture || s.changed >= wakeAfter {
		s.picture, s.fixture, s.still = false, false, 0
	}
}

func (s *stillness) rest(lasted time.Duration) {
	s.still += lasted
	if s.picture {
		s.changed = max(s.changed-lasted/patience, 0)
	} else if s.still >= pictureAfter+patience*s.changed {
		s.picture, s.changed = true, 0
	}
	s.fixture = s.picture && s.still >= fixtureAfter
}

// wall remembers the still faces whose tracks have ended, as they do when somebody stands in
// front or the lights go out, so that a picture need not be found out anew each time.
type wall []*hanging

type hanging struct {
	mean      face.Vector
	stillness stillness
	lastSeen  time.Duration
}

// remember keeps a track that has ended, if it is a picture or may yet prove one.
func (w *wall) remember(s *trackState) {
	const most = 64
	if !s.stillness.picture && (s.stillness.changed > 0 || s.stillness.still == 0) {
		return
	}
	mean, _ := face.Mean(s.set.Samples())
	*w = append((*w)[max(len(*w)+1-most, 0):], &hanging{mean, s.stillness, s.motion.Seen})
}

// recall lets a track carry on from the same face in the same place, if their cosine is above threshold.
func (w *wall) recall(s *trackState, threshold float64) {
	*w = slices.DeleteFunc(*w, func(h *hanging) bool { return !h.stillness.picture && s.motion.Seen-h.lastSeen > VisitGap })
	i := slices.IndexFunc(*w, func(h *hanging) bool {
		return h.stillness.area.IoU(s.motion.Box) > 0.7 && s.set.Likeness(h.mean) > threshold
	})
	if i < 0 {
		return
	}
	// Somebody who has been moving about is not the picture that they step in front of.
	if s.stillness.changed < wakeAfter && s.stillness.still < (*w)[i].stillness.still {
		s.stillness = (*w)[i].stillness
		s.stillness.halves, s.stillness.frames = [2]patch{}, 0
		*w = slices.Delete(*w, i, i+1)
	}
}
