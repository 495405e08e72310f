package pipeline

import (
	"cmp"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/track"
)

// minSameCorrelation is the thumbnail correlation from which a face is taken to be
// that of the frame before, without comparing vectors.
const minSameCorrelation = 0.8

// frameFaces holds the faces of one frame, and answers the tracker's questions about
// them as a [track.Witness]. Vectors are costly, so each is computed on first use.
type frameFaces struct {
	*Pipeline
	frame   *capture.Frame
	looks   []detect.Look
	found   []face.Detection
	located []*track.Track // the tracks of the first faces in found, which were located by thumbnail
	vectors []face.Vector
	blurred []bool // faces too blurred by motion to sample
	err     error  // the first failure, kept here since a track.Witness cannot return one
}

func newFrameFaces(p *Pipeline, f *capture.Frame, found []face.Detection, located []*track.Track) *frameFaces {
	ff := &frameFaces{Pipeline: p, frame: f, found: found, located: located, vectors: make([]face.Vector, len(found)), blurred: make([]bool, len(found))}
	for i, d := range found {
		look := detect.Assess(f, d)
		for j, other := range found {
			if j != i { // part of the crop may be the other face
				look.Quality *= 1 - min(2*d.Box.Covered(other.Box), 0.8)
			}
		}
		ff.looks = append(ff.looks, look)
	}
	return ff
}

// vector describes a face, unless that has been done. It returns nil on failure.
func (ff *frameFaces) vector(i int, mirrored bool) face.Vector {
	if ff.vectors[i] == nil && ff.err == nil {
		var err error
		ff.vectors[i], err = ff.describe(ff.frame, ff.found[i].Landmarks, mirrored)
		ff.err = cmp.Or(ff.err, err)
	}
	return ff.vectors[i]
}

// Same implements [track.Witness]. Unless the pipeline is thorough, it compares vectors only if
// the tracker is in doubt, the thumbnail has changed, or the track's last vector did not match.
func (ff *frameFaces) Same(t *track.Track, i int, doubt bool) bool {
	s, look := ff.states[t], &ff.looks[i]
	if i < len(ff.located) {
		return ff.located[i] == t
	}
	s.origin.move(ff.frame.Time, ff.movesFast(t, i))
	changed := !doubt && look.Resembles(&s.look) < minSameCorrelation
	if changed {
		_, likeness := s.look.Locate(ff.frame, ff.found[i].Box) // the change may be only jitter in the detector's box
		changed = likeness < minSameCorrelation && !fitsSketch(s.sketch, ff.frame, ff.found[i].Landmarks)
	}
	if doubt || changed || s.mismatched || ff.options.Thorough || ff.drifted(s, i) {
		v := ff.vector(i, s.mirrorsNext())
		if v == nil || ff.likeness(s, v, look.Quality, ff.found[i].Box.W) < ff.pack.Thresholds().Different {
			return v != nil && !doubt && ff.tolerateBlur(t, i)
		}
	}
	s.blurredSteps = 0
	return true
}

const mostBlurredSteps = 3

// tolerateBlur reports whether a face that does not match its track moves so fast
// that blur explains it, which is accepted for a few steps in a row. If so, it marks
// the face as not to be sampled, and the track to be checked again.
func (ff *frameFaces) tolerateBlur(t *track.Track, i int) bool {
	s := ff.states[t]
	if s.blurredSteps >= mostBlurredSteps || !ff.movesFast(t, i) {
		return false
	}
	s.blurredSteps++
	s.mismatched = true
	ff.blurred[i] = true
	return true
}

func (ff *frameFaces) movesFast(t *track.Track, i int) bool {
	const blurSpeed = 2.5 // face widths a second
	return t.Box.Centre().Distance(ff.found[i].Box.Centre()) >= blurSpeed*t.Box.W*(ff.frame.Time-t.Seen).Seconds()
}

// Likeness implements [track.Witness].
func (ff *frameFaces) Likeness(t *track.Track, i int) float64 {
	if i < len(ff.located) { // located by thumbnail: its track is known, and it has no landmarks to embed by
		if ff.located[i] == t {
			return 1
		}
		return 0
	}
	v := ff.vector(i, false)
	if v == nil {
		return 0
	}
	return ff.likeness(ff.states[t], v, ff.looks[i].Quality, ff.found[i].Box.W) - ff.pack.Thresholds().Same
}
