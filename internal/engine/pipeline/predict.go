package pipeline

import (
	"slices"
	"time"

	"facelive/capture"
	"facelive/face"
	"facelive/track"
)

const (
	// minLocateCorrelation is the thumbnail correlation at which a face is taken to be
	// where its track predicts. A cut, a turn or a hand in front all fall below it.
	minLocateCorrelation = 0.85
	// maxDetectionAge is the longest that a face is followed without the detector.
	maxDetectionAge = 650 * time.Millisecond
)

// locateByThumbnail saves detector calls by matching each track's last thumbnail near
// its predicted box, which is far cheaper. It returns the faces found that way, their
// tracks in the same order, and the boxes in which the detector must look for the rest.
func (p *Pipeline) locateByThumbnail(f *capture.Frame) (located []face.Detection, owners []*track.Track, toSearch []face.Box) {
	tracks := p.tracker.Expected(f.Time)
	boxes := make([]face.Box, len(tracks))
	for i, t := range tracks {
		boxes[i] = t.Predict(f.Time)
	}
	for i, t := range tracks {
		s, box := p.states[t], boxes[i]
		near := func(other face.Box) bool { return box.Grow(1.15).IoU(other) > 0 }
		crowded := slices.ContainsFunc(boxes[:i], near) || slices.ContainsFunc(boxes[i+1:], near)
		if crowded || p.needsDetector(s, f.Time, box) {
			toSearch = append(toSearch, box)
			continue
		}
		there, correlation := s.look.Locate(f, face.Around(box.Centre(), s.detection.Box.W, s.detection.Box.H))
		if correlation >= minLocateCorrelation && p.options.Limits.Allow(f, there.Centre()) {
			located = append(located, face.Detection{Box: there, Score: s.detection.Score})
			owners = append(owners, t)
		} else {
			toSearch = append(toSearch, box)
		}
	}
	return located, owners, toSearch
}

// needsDetector reports whether a thumbnail match will not do for a track: its position
// is uncertain, or landmarks are needed, as they are for a sample.
func (p *Pipeline) needsDetector(s *trackState, at time.Duration, predicted face.Box) bool {
	uncertain := s.motion.Hidden || s.motion.Hits <= 1 || at-s.detectedAt >= maxDetectionAge
	return uncertain || p.options.Thorough || s.origin.owesCheck(at) || s.wantsSample(at, s.look.Quality, predicted.W)
}
