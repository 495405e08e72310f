// Package sentry tells, far more cheaply than by decoding a camera's whole picture, when something happens before it.
package sentry

import (
	"slices"
	"time"

	"facelive/capture"
	"facelive/face"
)

const (
	columns, rows = 96, 54
	// probes is how many points across a cell are averaged, which evens out a sensor's noise.
	probes = 4
	// leastChange is the change in a cell's brightness that can be part of a face.
	leastChange = 6
	// A cell that has changed at habit's worth of different seconds, lately and with no face in view, is
	// restless, as the clock in a camera's corner is. Each such second is forgotten within about memory.
	habit, memory = 12, 2 * time.Minute
)

// Motion compares pictures of one scene, at any size and any rate. The zero value is ready to use.
type Motion struct {
	// Watches, if set, says whether a point matters. It is in fractions of the picture.
	Watches func(face.Point) bool

	probed  []byte
	cells   []cell
	changes []float32
}

type cell struct {
	seen     float32 // its brightness when it last changed
	restless float32
	counted  time.Duration // when restless was last brought up to date
}

// Changed reports whether a frame differs from those before, as the first does. With faces
// in view, it does not take what moves for part of the scenery.
func (m *Motion) Changed(f *capture.Frame, faces bool) (changed bool) {
	if m.cells == nil {
		m.probed, m.cells, m.changes = make([]byte, columns*rows*probes*probes), make([]cell, columns*rows), make([]float32, columns*rows)
		changed = true
	}
	f.Thumbnail(face.Box{W: float64(f.Width), H: float64(f.Height)}, m.probed, columns*probes)
	for i := range m.cells {
		m.changes[i] = m.brightness(i) - m.cells[i].seen
	}
	drift, noise := m.usualChange()
	threshold := max(leastChange, 9*noise) // the median deviation, so about six standard ones
	// Slow changes of light are followed. A sudden one is worth a look, and all is measured from it afterwards.
	if changed || max(drift, -drift, noise) > leastChange {
		for i := range m.cells {
			m.cells[i].seen += m.changes[i]
		}
		return true
	}
	for i := range m.cells {
		c := &m.cells[i]
		if change := m.changes[i] - drift; max(change, -change) <= threshold {
			c.seen += drift + change/32
			continue
		}
		c.seen += m.changes[i]
		if passed := f.Time - c.counted; passed >= time.Second*9/10 {
			c.restless, c.counted = c.restless*float32(max(1-passed.Seconds()/memory.Seconds(), 0)), f.Time
			if !faces {
				c.restless++
			}
		}
		changed = changed || !m.isRestless(i) && (m.Watches == nil || m.Watches(face.Point{X: (float64(i%columns) + 0.5) / columns, Y: (float64(i/columns) + 0.5) / rows}))
	}
	return changed
}

// isRestless takes in the cells around, since one that a clock only just reaches changes too seldom to be known.
func (m *Motion) isRestless(i int) bool {
	x, y := i%columns, i/columns
	for row := max(y-1, 0); row <= min(y+1, rows-1); row++ {
		if slices.ContainsFunc(m.cells[row*columns:][max(x-1, 0):min(x+2, columns)], func(c cell) bool { return c.restless >= habit }) {
			return true
		}
	}
	return false
}

func (m *Motion) brightness(i int) float32 {
	const width = columns * probes
	corner, sum := m.probed[i/columns*probes*width+i%columns*probes:], 0
	for y := range probes {
		for _, v := range corner[y*width:][:probes] {
			sum += int(v)
		}
	}
	return float32(sum) / (probes * probes)
}

// usualChange returns the median change, and the median deviation from that, over some of the cells.
func (m *Motion) usualChange() (median, deviation float32) {
	const step = 13
	some := make([]float32, 0, len(m.changes)/step+1)
	for i := 0; i < len(m.changes); i += step {
		some = append(some, m.changes[i])
	}
	slices.Sort(some)
	median = some[len(some)/2]
	for i, change := range some {
		some[i] = max(change-median, median-change)
	}
	slices.Sort(some)
	return median, some[len(some)/2]
}
