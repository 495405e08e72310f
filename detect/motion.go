package detect

import (
	"time"

	"facelive/capture"
	"facelive/face"
)

// motionGrid remembers how each small cell of the picture looked when it was
// last searched, and so knows where a new face can have appeared.
type motionGrid struct {
	columns, rows int
	side          float64 // of a cell, in pixels
	now, searched []byte  // probes×probes brightness values for each cell
	cells         []cell
}

type cell struct {
	change int // summed over its probes
	due    time.Duration
	misses int // searches in a row that found nothing here
}

const (
	probes = 4
	// leastChange is the mean change in brightness that can be a face.
	leastChange = 5
	// Where things move but show no face, as bodies and trees do, each search
	// puts the next one off by backOff more, up to maxMisses times that.
	backOff   = 95 * time.Millisecond
	maxMisses = 6
)

func newMotionGrid(width, height int, side float64) *motionGrid {
	g := &motionGrid{columns: int(float64(width-1)/side) + 1, rows: int(float64(height-1)/side) + 1, side: side}
	g.cells = make([]cell, g.columns*g.rows)
	g.now, g.searched = make([]byte, len(g.cells)*probes*probes), make([]byte, len(g.cells)*probes*probes)
	return g
}

// changed returns the cells that differ from when they were searched, and are due.
func (g *motionGrid) changed(f *capture.Frame) []int {
	width := g.columns * probes
	f.Thumbnail(face.Box{W: float64(g.columns) * g.side, H: float64(g.rows) * g.side}, g.now, width)
	for i := range g.cells {
		g.cells[i].change = 0
	}
	for y := range g.rows * probes {
		now, before, cells := g.now[y*width:][:width], g.searched[y*width:][:width], g.cells[y/probes*g.columns:]
		for x, v := range now {
			d := int(v) - int(before[x])
			cells[x/probes].change += max(d, -d)
		}
	}
	threshold := max(leastChange, min(2*g.noise(), 3*leastChange)) * probes * probes
	var changed []int
	for i := range g.cells {
		if c := &g.cells[i]; c.change > threshold && f.Time >= c.due {
			changed = append(changed, i)
		} else if f.Time > c.due+maxMisses*backOff {
			c.misses = 0
		}
	}
	return changed
}

// noise is the median cell's mean change, which a grainy camera raises everywhere.
func (g *motionGrid) noise() int {
	var counts [256]int
	for _, c := range g.cells {
		counts[c.change/(probes*probes)]++
	}
	level, seen := 0, counts[0]
	for seen < len(g.cells)/2 {
		level++
		seen += counts[level]
	}
	return level
}

func (g *motionGrid) all() []int {
	cells := make([]int, len(g.cells))
	for i := range cells {
		cells[i] = i
	}
	return cells
}

func (g *motionGrid) centre(i int) face.Point {
	return face.Point{X: (float64(i%g.columns) + 0.5) * g.side, Y: (float64(i/g.columns) + 0.5) * g.side}
}

// settle records that a cell was searched and holds no face.
func (g *motionGrid) settle(i int, at time.Duration) {
	c := &g.cells[i]
	c.misses = min(c.misses+1, maxMisses)
	c.due = at + time.Duration(c.misses)*backOff
	width := g.columns * probes
	for y := range probes {
		start := (i/g.columns*probes+y)*width + i%g.columns*probes
		copy(g.searched[start:start+probes], g.now[start:])
	}
}
