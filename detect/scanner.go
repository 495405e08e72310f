package detect

import (
	"image"
	"slices"
	"time"

	"facelive/capture"
	"facelive/face"
)

const (
	// glanceEvery is how often changes get a quick look.
	glanceEvery = 190 * time.Millisecond
	// A thorough search of the changes waits perTile for each tile that the last
	// one cost, within these bounds. Swaying trees then cost little.
	perTile, soonest, latest = 200 * time.Millisecond, 750 * time.Millisecond, 1950 * time.Millisecond
	// sweepEvery is how often the whole picture is searched, changed or not.
	sweepEvery = 15 * time.Second
)

// Scanner finds the faces in a stream of frames at a small part of the cost of
// searching each. It looks in a window around each face that is expected, and
// searches for new ones only where the picture has changed.
// It is not safe for concurrent use.
type Scanner struct {
	// Frugal makes thorough searches rarer. Glances still find most new faces.
	Frugal bool

	detector Detector
	limits   Limits

	size   image.Point
	grid   *motionGrid
	scales []float64 // frame pixels per tile pixel, coarsest first
	finest float64

	nextGlance, nextSearch, nextSweep time.Duration

	tilts       []tilt
	slant       float64 // the angle of the last face seen, if it leaned
	slantSeen   time.Duration
	turnedFaces []face.Box // that were not upright at the last look
	stirred     face.Box   // has changed, and not been searched for such faces

	tiltTrials, wayTrials, turnedSearches allowance

	frame *capture.Frame   // during Find
	faces []face.Detection // found in it so far
}

// NewScanner returns a scanner for one stream.
func NewScanner(d Detector, limits Limits) *Scanner {
	return &Scanner{
		detector: d, limits: limits,
		tiltTrials:     allowance{every: 10 * time.Second, burst: 5},
		wayTrials:      allowance{every: 15 * time.Second, burst: 8},
		turnedSearches: allowance{every: time.Minute, burst: 4, pause: 700 * time.Millisecond},
	}
}

// Hurry has the next frame searched wherever it has changed, however lately that was done.
func (s *Scanner) Hurry() { s.nextGlance, s.nextSearch = 0, 0 }

// Find returns the faces in the stream's next frame. It starts with those that the
// caller has placed already, and then looks for others where they are expected.
func (s *Scanner) Find(f *capture.Frame, expected []face.Box, placed ...face.Detection) ([]face.Detection, error) {
	if f.Bounds().Size() != s.size {
		s.resize(f)
	}
	s.frame, s.faces = f, slices.Clone(placed)
	defer func() { s.frame = nil }()
	for _, box := range expected {
		d, ok, err := s.follow(box)
		if err != nil {
			return nil, err
		}
		if ok && s.isNew(d) {
			s.faces = append(s.faces, d)
		}
	}
	if f.Time < min(s.nextGlance, s.nextSweep) {
		return s.faces, nil
	}
	s.nextGlance = f.Time + glanceEvery

	wanted := func(cells []int) []int {
		return s.unexplained(slices.DeleteFunc(cells, func(i int) bool { return !s.limits.allowCell(f, s.grid.centre(i), s.grid.side) }))
	}
	changed := s.grid.changed(f)
	if f.Time >= s.nextSweep {
		s.nextSweep = f.Time + s.stretched(sweepEvery)
		err := s.search(wanted(s.grid.all()))
		return s.faces, err
	}
	cells, err := s.glance(wanted(changed))
	if err == nil && len(cells) > 0 && f.Time >= s.nextSearch {
		err = s.search(cells)
	}
	return s.faces, err
}

// search looks over cells, and puts off the next search by what that cost.
func (s *Scanner) search(cells []int) error {
	tiles, err := s.searchAtEveryScale(cells)
	s.nextSearch = s.frame.Time + s.stretched(min(max(time.Duration(tiles)*perTile, soonest), latest))
	return err
}

// Postpone puts off the next search of the whole picture. What has changed is still searched.
func (s *Scanner) Postpone(d time.Duration) { s.nextSweep += d }

func (s *Scanner) stretched(wait time.Duration) time.Duration {
	if s.Frugal {
		return 4 * wait
	}
	return wait
}

// searchAtEveryScale returns how many tiles it took. Cells under a face keep their
// old look, which returns when the face moves on.
func (s *Scanner) searchAtEveryScale(cells []int) (tiles int, err error) {
	for _, scale := range s.scales {
		n, err := s.lookAt(cells, scale)
		if err != nil {
			return 0, err
		}
		cells, tiles = s.unexplained(cells), tiles+n
	}
	s.grid.settle(cells, s.frame.Time)
	return tiles, nil
}

// lookAt covers cells with tiles of one scale, and returns how many that took.
func (s *Scanner) lookAt(cells []int, scale float64) (int, error) {
	tiles := s.cover(cells, scale)
	for _, tile := range tiles {
		if err := s.lookIn(tile, tileWidth, tileHeight); err != nil {
			return 0, err
		}
	}
	return len(tiles), nil
}

// lookIn adds the new faces of an area. Each is confirmed in a window of its own,
// which also gives it the kind of box and landmarks that it will get when followed.
func (s *Scanner) lookIn(area face.Box, width, height int) error {
	candidates, err := s.candidates(area, width, height)
	if err != nil {
		return err
	}
	for _, c := range candidates {
		if !s.isNew(c) {
			continue
		}
		d, ok, err := s.follow(c.Box)
		if err != nil {
			return err
		}
		if ok && max(d.Score, c.Score) >= scoreToFind && d.Box.W >= s.limits.MinFace && s.isNew(d) {
			s.faces = append(s.faces, d)
		}
	}
	return nil
}

func (s *Scanner) isNew(d face.Detection) bool {
	return !among(s.faces, d.Box) && s.limits.Allow(s.frame, d.Box.Centre())
}

// resize lays out the scales: from the one that shows the smallest face wanted,
// by factors of three, to the one that shows the whole frame in a tile.
func (s *Scanner) resize(f *capture.Frame) {
	s.size, s.nextSweep = f.Bounds().Size(), f.Time
	finest := max(1, float64(min(f.Width, f.Height))/1080)
	if s.limits.MinFace > 0 {
		finest = max(s.limits.MinFace/smallest, finest/2)
	}
	whole := max(float64(f.Width)/tileWidth, float64(f.Height)/tileHeight)
	s.scales = []float64{whole}
	for scale := finest; scale < 0.75*whole; scale *= 3 {
		s.scales = slices.Insert(s.scales, 1, scale)
	}
	s.tilts, s.turnedFaces, s.stirred = nil, nil, face.Box{W: float64(f.Width), H: float64(f.Height)}
	s.finest = min(finest, max(whole, 1))
	s.grid = newMotionGrid(f.Width, f.Height, smallest*s.finest)
}

// head is the area whose change a face accounts for.
func (s *Scanner) head(d face.Detection) face.Box {
	return face.Around(d.Box.Centre(), 1.5*d.Box.W+s.grid.side, 1.4*d.Box.H+s.grid.side)
}

// unexplained drops the cells that lie under a known head.
func (s *Scanner) unexplained(cells []int) []int {
	for _, d := range s.faces {
		head := s.head(d)
		cells = slices.DeleteFunc(cells, func(i int) bool { return head.Contains(s.grid.centre(i)) })
	}
	return cells
}
