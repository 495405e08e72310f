package track

import (
	"math"
	"time"

	"facelive/face"
)

// Track is one face followed through time. Only its [Tracker] changes it.
type Track struct {
	Start  time.Duration // when the face was first seen
	Seen   time.Duration // when it was last seen
	Box    face.Box      // where it was then
	Hits   int           // steps at which it was seen
	Hidden bool          // it was not seen at the latest step

	x, y    axis
	misses  int    // steps since it was last seen
	crowded bool   // it touched another face when last seen
	usurper *Track // another face took its very place, as at a cut
}

// coast is how long a hidden face is assumed to keep its speed.
const coast = 1500 * time.Millisecond

func newTrack(at time.Duration, box face.Box) *Track {
	c := box.Centre()
	return &Track{
		Start: at, Seen: at, Box: box, Hits: 1,
		x: newAxis(c.X, box.Side()), y: newAxis(c.Y, box.Side()),
	}
}

// Predict returns where the face is expected at a time.
func (t *Track) Predict(at time.Duration) face.Box {
	dt := min(at-t.Seen, coast).Seconds()
	return face.Around(face.Point{X: t.x.x + t.x.v*dt, Y: t.y.x + t.y.v*dt}, t.Box.W, t.Box.H)
}

// Displaced reports whether another face is in view in this one's place.
func (t *Track) Displaced() bool { return t.usurper != nil && !t.usurper.Hidden }

// DisplacedBy reports whether a track began in this one's place.
func (t *Track) DisplacedBy(other *Track) bool { return t.usurper == other }

func (t *Track) update(at time.Duration, box face.Box) {
	dt, size, c := (at - t.Seen).Seconds(), box.Side(), box.Centre()
	t.x = t.x.after(dt, size).seenAt(c.X, size)
	t.y = t.y.after(dt, size).seenAt(c.Y, size)
	t.Seen, t.Box, t.Hidden = at, box, false
	t.usurper, t.misses = nil, 0
	t.Hits++
}

// closeness is positive when box could be this face's next position, and
// greatest when it lies where the face is expected.
func (t *Track) closeness(at time.Duration, box face.Box) float64 {
	distance := t.Predict(at).Centre().Distance(box.Centre()) / t.Box.Side()
	growth := math.Abs(math.Log(box.Side() / t.Box.Side()))
	return 1.2 - distance - 1.5*growth
}

// reachable reports whether the face could have got to box. One that is hidden
// must come out near its path: the wider the search, the likelier a look-alike.
func (t *Track) reachable(at time.Duration, box face.Box) bool {
	speed := 8.0 // face sizes a second: a brisk walk
	if t.Hidden {
		speed = 2
	}
	reach := (2 + speed*(at-t.Seen).Seconds()) * max(t.Box.Side(), box.Side())
	return min(t.Box.Centre().Distance(box.Centre()), t.Predict(at).Centre().Distance(box.Centre())) < reach
}
