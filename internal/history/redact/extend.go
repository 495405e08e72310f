package redact

import (
	"cmp"
	"slices"
	"time"

	"facelive/face"
	"facelive/internal/engine/pipeline"
)

// lead is for how long a face is hidden before and after all that is known of it.
const lead = 200 * time.Millisecond

// extend gives each track of a video its trails and blends. The tracks must be in order.
func (a *analysis) extend(w *watcher) {
	cutBefore, cutAfter := map[*found]bool{}, map[*found]bool{}
	a.successions(func(earlier, later *found) {
		if w.jumps[step{earlier.End(), later.Start()}] { // one face for another, from one frame to the next
			cutAfter[earlier], cutBefore[later] = true, true
		}
	})
	a.successions(func(earlier, later *found) {
		sameShot := untilCut(w.cuts, earlier.End(), shortestBlend) >= later.Start()
		if sameShot && !cutAfter[earlier] && !cutBefore[later] && a.differ(earlier, later) {
			w.blend(earlier, later)
		}
	})
	for _, f := range a.found {
		f.addTrails(w, cutBefore[f], cutAfter[f])
	}
}

// successions calls do for each two tracks of which one begins where the other has lately ended.
func (a *analysis) successions(do func(earlier, later *found)) {
	for i, earlier := range a.found {
		for _, later := range a.found[i+1:] {
			if later.Start() > earlier.End()+shortestBlend {
				break
			}
			if later.Start() > earlier.End() && earlier.path.last().box.IoU(later.path[0].box) > 0.3 {
				do(earlier, later)
			}
		}
	}
}

// untilCut returns the time that lies so far from another, or that of the last frame before a cut on the way.
func untilCut(cuts []step, from, by time.Duration) time.Duration {
	i, _ := slices.BinarySearchFunc(cuts, from, func(s step, at time.Duration) int { return cmp.Compare(s.before, at) })
	switch {
	case by > 0 && i < len(cuts):
		return min(from+by, cuts[i].before)
	case by < 0 && i > 0:
		return max(from+by, cuts[i-1].after)
	}
	return from + by
}

// addTrails covers the time on either side of each run of sightings.
func (f *found) addTrails(w *watcher, cutBefore, cutAfter bool) {
	// A speck of the scenery that was once taken for a face would be followed for ever.
	longest := patience + 10*(f.End()-f.Start())
	for i, s := range f.path {
		opens, closes := i == 0 && !cutBefore, i == len(f.path)-1 && !cutAfter
		if i > 0 && s.at-f.path[i-1].at > gap {
			opens = true
			if s.at-f.path[i-1].at > time.Second/2 {
				f.doubt(Lost)
			}
		}
		closes = closes || i+1 < len(f.path) && f.path[i+1].at-s.at > gap
		if opens {
			f.leadOn(f.path[i:], -lead, w.cuts)
		}
		if closes {
			f.leadOn(f.path[:i+1], lead, w.cuts)
		}
		for _, tr := range w.trails[s] {
			var p path
			for _, along := range tr.spots {
				if (along.at - s.at).Abs() <= longest {
					p = append(p, w.share(along))
				}
			}
			if len(p) < 2 {
				continue
			}
			by := lead
			if p[1].at < s.at {
				slices.Reverse(p)
				by = -lead
			}
			f.trails = append(f.trails, p)
			if !tr.joined {
				f.leadOn(p, by, w.cuts)
			}
		}
	}
}

// gap is the longest time between two sightings in which a face was not lost.
const gap = pipeline.Gap

// leadOn adds a trail that goes on from the end of a path, or back from its start. It spreads from where
// the face was to where its speed would take it.
func (f *found) leadOn(p path, by time.Duration, cuts []step) {
	const recent = 350 * time.Millisecond
	end := p.last()
	other := p.within(end.at-recent, end.at)[0]
	if by < 0 {
		end = p[0]
		other = p.within(end.at, end.at+recent).last()
	}
	until := untilCut(cuts, end.at, by)
	there := end.box
	if other.at != end.at {
		moved := between(other, end, until).Centre()
		limit := func(to, from, size float64) float64 { return min(max(to, from-size), from+size) }
		there = face.Around(face.Point{X: limit(moved.X, there.Centre().X, there.W), Y: limit(moved.Y, there.Centre().Y, there.H)}, there.W, there.H)
	}
	switch further := (spot{until, union(end.box, there)}); {
	case until > end.at:
		f.trails = append(f.trails, path{end, further})
	case until < end.at:
		f.trails = append(f.trails, path{further, end})
	}
}

// finish turns the track back to the picture's own way up.
func (t *Track) finish(quarters int) {
	t.from, t.to = t.Start(), t.End()
	for _, p := range slices.Concat([]path{t.path}, t.trails, t.blends) {
		t.from, t.to = min(t.from, p[0].at), max(t.to, p.last().at)
		for i := range p {
			p[i].box = turned(p[i].box, -quarters)
		}
	}
}
