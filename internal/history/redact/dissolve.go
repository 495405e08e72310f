package redact

import (
	"cmp"
	"slices"
	"time"

	"facelive/capture"
	"facelive/face"
)

// Two faces may be blended for so long before, and after, the pipeline tells them apart.
const shortestBlend, longestBlend = 1200 * time.Millisecond, 4 * time.Second

// glance is the whole picture's brightness at a few points.
type glance struct {
	at  time.Duration
	pix [12 * 12]byte
}

func glanceAt(f *capture.Frame) glance {
	g := glance{at: f.Time}
	f.Thumbnail(face.Box{W: float64(f.Width), H: float64(f.Height)}, g.pix[:], 12)
	return g
}

// blend is for a face that gives way to another with no cut. Each may show in the other for a while.
func (w *watcher) blend(earlier, later *found) {
	first, last := later.path[0], earlier.path.last()
	from, to := w.dissolve(untilCut(w.cuts, first.at, -longestBlend), untilCut(w.cuts, last.at, longestBlend), first.at)
	var back, on path
	for _, s := range earlier.path.within(min(from, first.at-shortestBlend), last.at) {
		back = append(back, spot{s.at, union(s.box, first.box)})
	}
	for _, s := range later.path.within(first.at, max(to, last.at+shortestBlend)) {
		on = append(on, spot{s.at, union(s.box, last.box)})
	}
	later.blends = append(later.blends, append(back, first))
	earlier.blends = append(earlier.blends, append(path{last}, on...))
	earlier.doubt(Dissolves)
	later.doubt(Dissolves)
}

// dissolve returns when, around a time, the picture is a mix of those at two others.
func (w *watcher) dissolve(earliest, latest, around time.Duration) (from, to time.Duration) {
	index := func(at time.Duration) int {
		i, _ := slices.BinarySearchFunc(w.glances, at, func(g glance, at time.Duration) int { return cmp.Compare(g.at, at) })
		return min(i, len(w.glances)-1)
	}
	a, b := &w.glances[index(earliest)], &w.glances[index(latest)]
	const sameScene, trace = 0.8, 0.03
	if correlation(a.pix[:], b.pix[:]) > sameScene {
		return around, around
	}
	// mix is 0 at a and 1 at b: the projection on the line between them.
	mix := func(g glance) float64 {
		var along, length float64
		for i, v := range g.pix {
			step := float64(b.pix[i]) - float64(a.pix[i])
			along, length = along+(float64(v)-float64(a.pix[i]))*step, length+step*step
		}
		return along / length
	}
	i, j := index(around), index(around)
	for w.glances[i].at > a.at && mix(w.glances[i]) > trace {
		i--
	}
	for w.glances[j].at < b.at && mix(w.glances[j]) < 1-trace {
		j++
	}
	return w.glances[i].at - lead, w.glances[j].at + lead
}
