package kiosk

import (
	"math"
	"slices"

	"facelive/face"
)

// turn tells a head that turns from a picture that does. The eyes and the mouth
// lie nearly in one plane. On a picture the nose does too, so however it is held,
// the nose keeps its place among them. On a head it stands out, and swings across.
type turn struct {
	recent      []float64 // the nose's last few places
	place       float64   // their median
	least, most float64   // of such medians
	seen, done  bool
}

const (
	// swing is how far the nose must move, in distances between the eyes: about 20° of turn.
	swing = 0.25
	// smoothing is how many looks go into a median, which one bad look cannot move.
	smoothing = 3
)

func (t *turn) see(d face.Detection) {
	place := nosePlace(d.Landmarks)
	// A jump is another picture in the first one's place, and no movement.
	if n := len(t.recent); math.IsNaN(place) || n > 0 && math.Abs(place-t.recent[n-1]) > 0.8*swing {
		*t = turn{done: t.done}
		return
	}
	t.recent = append(t.recent[max(len(t.recent)+1-smoothing, 0):], place)
	if len(t.recent) < smoothing {
		return
	}
	median := slices.Sorted(slices.Values(t.recent))[smoothing/2]
	if !t.seen {
		t.least, t.most, t.seen = median, median, true
	}
	t.place, t.least, t.most = median, min(t.least, median), max(t.most, median)
	t.done = t.done || t.most-t.least >= swing
}

// nosePlace is the nose's coordinate along the line between the eyes, with the
// line from the eyes to the mouth as the other axis. No affine map changes it.
func nosePlace(l face.Landmarks) float64 {
	eyes, mouth := face.Point{X: (l[0].X + l[1].X) / 2, Y: (l[0].Y + l[1].Y) / 2}, face.Point{X: (l[3].X + l[4].X) / 2, Y: (l[3].Y + l[4].Y) / 2}
	across := func(from, to face.Point) float64 {
		return (to.X-from.X)*(mouth.Y-eyes.Y) - (to.Y-from.Y)*(mouth.X-eyes.X)
	}
	return across(eyes, l[2]) / across(l[0], l[1])
}
