package kiosk

import (
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

const (
	// A face is at the desk from this width: in pixels, and as a share of the picture's shorter side.
	nearPixels, nearShare = 48, 0.13
	// dwell is how long it must keep within half of its width. A passer-by does not.
	dwell = 350 * time.Millisecond
	// timeToName is how long an unnamed face is given before it is sent to the PIN.
	timeToName = 2 * time.Second
	// blindTime is how long a camera may give no picture, or the very same one of a face.
	blindTime = 3 * time.Second
	// stillRoom is how long it may give the very same one of nobody, as a thrifty encoder does.
	stillRoom = 30 * time.Second
	// refusalTime is how long a name that got "not me" must be out of view before it is offered again.
	refusalTime = 30 * time.Second
	// retryTime is how long after a record could not be stored it is tried again.
	retryTime = 3 * time.Second
)

// scene is what one camera sees.
type scene struct {
	looked  time.Time
	say     string
	visitor visitor
	// refused holds when each person who got "not me" was last thought to be in view.
	refused map[string]time.Time

	checksum uint32
	changed  time.Time
	frozen   bool
}

// visitor is the nearest face.
type visitor struct {
	track   int
	person  string // the last name that it had
	came    time.Duration
	spot    face.Point
	stopped time.Duration // when it came to that spot
	turn    turn
	near    bool // in the latest look

	served, refused bool
	offered         bool
	missed          bool      // an offer was not shown, and the log has said so
	failed          time.Time // when its record last could not be stored

	// frame and face are of the latest look, if it was good enough to enrol from.
	frame *capture.Frame
	face  pipeline.Face
}

// isBlind reports whether the camera has stopped giving new pictures.
func (s *scene) isBlind(now time.Time) bool { return s.frozen || now.Sub(s.looked) > blindTime }

// see takes a frame, and returns the person who is due a greeting, if any.
func (s *scene) see(now time.Time, f *capture.Frame, faces []pipeline.Face, mustTurn bool) (person string) {
	checksum := crc32.ChecksumIEEE(f.Pix[:f.Width*f.Height])
	isNew, gap := checksum != s.checksum, now.Sub(s.looked) > blindTime
	if gap || isNew && s.frozen { // a track can outlast that, but nobody saw who stood there meanwhile
		s.visitor = visitor{}
	}
	if gap || isNew {
		s.checksum, s.changed, s.frozen = checksum, now, s.frozen && !isNew
	}
	s.looked = now
	keepSeen(s.refused, faces, now, refusalTime)
	person = s.attend(now, f, faces, mustTurn)
	if same := now.Sub(s.changed); same > blindTime && len(faces) > 0 || same > stillRoom && s.say != "dark" {
		s.frozen = true
	}
	if s.frozen {
		return ""
	}
	return person
}

// keepSeen notes who of some people is in view, and forgets those who have been away for a time.
func keepSeen(people map[string]time.Time, faces []pipeline.Face, now time.Time, away time.Duration) {
	maps.DeleteFunc(people, func(_ string, seen time.Time) bool { return now.Sub(seen) >= away })
	for _, f := range faces {
		if _, has := people[f.Verdict.Person]; has {
			people[f.Verdict.Person] = now
		}
	}
}

// attend follows the nearest face.
func (s *scene) attend(now time.Time, f *capture.Frame, faces []pipeline.Face, mustTurn bool) (person string) {
	v := &s.visitor
	v.frame, v.near = nil, false
	nearest := s.nearest(faces)
	if nearest.Track == 0 {
		s.say = "idle"
		if isDark(f) {
			s.say = "dark"
		}
		return ""
	}
	person = nearest.Verdict.Person
	if renamed := person != "" && v.person != "" && person != v.person; nearest.Track != v.track || renamed {
		*v = visitor{track: nearest.Track, came: f.Time}
	}
	if person != "" {
		v.person = person
	}
	if centre := nearest.Box.Centre(); centre.Distance(v.spot) > nearest.Box.W/2 {
		v.spot, v.stopped = centre, f.Time
	}
	v.near = nearest.Box.W >= max(nearPixels, nearShare*float64(min(f.Width, f.Height)))
	if v.near && nearest.Detected == f.Time {
		v.turn.see(nearest.Detection)
		if nearest.Flaw == "" {
			v.frame, v.face = f, nearest
		}
	}
	_, refused := s.refused[person]
	refused = refused || v.refused
	known := nearest.Verdict.Status == recognize.Known && !refused
	switch {
	case v.served:
		s.say = "idle"
	case now.Sub(v.failed) < retryTime:
		s.say = "failed"
	case !v.near:
		s.say, v.came = "closer", f.Time
	case !known && nearest.Flaw == detect.TooDark:
		s.say = "dark"
	case !known && nearest.Flaw == detect.TurnedAway:
		s.say = "face"
	case refused, !known && f.Time-v.came > timeToName:
		s.say = "unknown"
	case !known, f.Time-v.stopped < dwell && !v.turn.done:
		s.say = "still"
	case mustTurn && !v.turn.done:
		s.say = "turn"
	default:
		s.say = "still"
		return person
	}
	return ""
}

// nearest returns the widest face. The one attended to keeps its place in a near tie.
func (s *scene) nearest(faces []pipeline.Face) (nearest pipeline.Face) {
	var widest float64
	for _, f := range faces {
		width := f.Box.W
		if f.Track == s.visitor.track {
			width *= 1.15
		}
		if f.Track != 0 && !f.Verdict.Dismissed && (!f.Hidden || f.Track == s.visitor.track) && width > widest {
			nearest, widest = f, width
		}
	}
	if nearest.Hidden { // a blink of the detector is no reason to serve the person behind
		return pipeline.Face{}
	}
	return nearest
}

// isDark reports whether even the brightest part of a picture is.
func isDark(f *capture.Frame) bool {
	var probes [64]byte
	f.Thumbnail(face.Box{W: float64(f.Width), H: float64(f.Height)}, probes[:], 8)
	return slices.Max(probes[:]) < 45
}
