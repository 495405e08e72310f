package clips

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"time"
)

// mark is where a face was in one frame.
type mark struct {
	at    time.Duration
	visit string
	track int
	box   [4]float64 // in fractions of the turned picture
}

func marksOf(l Look) (marks []mark) {
	w, h := float64(l.Frame.Width), float64(l.Frame.Height)
	for _, f := range l.Faces {
		if f.Track != 0 && !f.Hidden {
			marks = append(marks, mark{l.Frame.Time, f.Visit, f.Track, [4]float64{f.Box.X / w, f.Box.Y / h, f.Box.W / w, f.Box.H / h}})
		}
	}
	return marks
}

// Path is where one face is in some video. It holds no name, which is looked up when the clip is played.
type Path struct {
	Visit string `json:"visit"`
	Track int    `json:"track"`
	// Boxes are each a time in seconds, and then left, top, width and height in fractions of the picture.
	Boxes [][5]float64 `json:"boxes"`
}

func rounded(x float64) float64 { return math.Round(1000*x) / 1000 }

func extend(paths []Path, visit string, track int, boxes ...[5]float64) []Path {
	i := slices.IndexFunc(paths, func(p Path) bool { return p.Track == track })
	if i < 0 {
		return append(paths, Path{visit, track, boxes})
	}
	paths[i].Boxes = append(paths[i].Boxes, boxes...)
	return paths
}

// encodeMarks returns the paths between two times, timed from the first.
func encodeMarks(marks []mark, from, to time.Duration) []byte {
	paths := []Path{}
	first, _ := slices.BinarySearchFunc(marks, from, func(m mark, at time.Duration) int { return cmp.Compare(m.at, at) })
	for _, m := range marks[first:] {
		if b := m.box; m.at < to {
			paths = extend(paths, m.visit, m.track, [5]float64{rounded((m.at - from).Seconds()), rounded(b[0]), rounded(b[1]), rounded(b[2]), rounded(b[3])})
		}
	}
	encoded, _ := json.Marshal(paths) // the numbers are finite
	return encoded
}

// Paths returns those of all faces in the clip.
func (c *Clip) Paths() (all []Path, err error) {
	for _, g := range c.Segments {
		var paths []Path
		if err := json.Unmarshal(g.Marks, &paths); err != nil {
			return nil, err
		}
		for _, p := range paths {
			for i := range p.Boxes {
				p.Boxes[i][0] = rounded(p.Boxes[i][0] + g.Began.Sub(c.Began()).Seconds())
			}
			all = extend(all, p.Visit, p.Track, p.Boxes...)
		}
	}
	return all, nil
}
