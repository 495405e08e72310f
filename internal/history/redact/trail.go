package redact

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
)

const (
	// lookBack is how far back a new face is followed, within heldBytes of frames.
	lookBack, heldBytes = 3 * time.Second, 192 << 20
	// A trail lasts for patience after the detector last saw its face, and for mostPatience while it looks as it did then.
	patience, mostPatience = 1500 * time.Millisecond, 10 * time.Second
	// leastMatch is the correlation at which a head is found again by its looks. From sureMatch, the detector is seldom asked.
	leastMatch, sureMatch = 0.65, 0.85
)

// trailer follows faces where the pipeline does not: back from where each was first seen, and on
// from where it was lost. It takes the detector's faintest word, and without that goes by the head's
// looks, which holds through a turn. It works in pixels.
type trailer struct {
	detector detect.Detector
	held     []analysed // oldest first
	growing  []*trail
	trails   map[spot][]*trail // by the sighting that they start from, in shares
	failure  error
}

type analysed struct {
	frame *capture.Frame
	faces []face.Box
}

type trail struct {
	spots    []spot         // in pixels, from its sighting away
	frame    *capture.Frame // of the last spot
	anchor   []byte         // the head when the detector last saw it
	detected time.Duration
	// joined means that it ends at another sighting, which is its last spot.
	joined bool
}

func (t *trailer) latest() analysed {
	if len(t.held) == 0 {
		return analysed{}
	}
	return t.held[len(t.held)-1]
}

// saw takes the pipeline's faces in its next frame.
func (t *trailer) saw(f *capture.Frame, faces []face.Box) {
	before, now := t.latest(), analysed{f, faces}
	if before.frame != nil && before.frame.Bounds() != f.Bounds() {
		before, t.held, t.growing = analysed{}, nil, nil
	}
	for _, box := range before.faces {
		if _, goesOn := sameFace(faces, box); !goesOn {
			t.growing = append(t.growing, t.begin(before.frame, box))
		}
	}
	t.growing = slices.DeleteFunc(t.growing, func(tr *trail) bool { return !t.grow(tr, now) })
	for _, box := range faces {
		if _, wasThere := sameFace(before.faces, box); !wasThere {
			tr := t.begin(f, box)
			for i := len(t.held) - 1; i >= 0 && t.grow(tr, t.held[i]); i-- {
			}
		}
	}
	t.held = append(t.held, now)
	for len(t.held) > 2 && (f.Time-t.held[0].frame.Time > lookBack || len(t.held)*len(f.Pix) > heldBytes) {
		t.held = slices.Delete(t.held, 0, 1)
	}
}

// sameFace returns the box that shows the face in another, if any does.
func sameFace(faces []face.Box, box face.Box) (face.Box, bool) {
	if len(faces) == 0 {
		return box, false
	}
	best := slices.MaxFunc(faces, func(a, b face.Box) int { return cmp.Compare(a.IoU(box), b.IoU(box)) })
	return best, best.IoU(box) > 0.45
}

func (t *trailer) begin(f *capture.Frame, box face.Box) *trail {
	tr := &trail{spots: []spot{{f.Time, box}}, frame: f, anchor: head(f, box), detected: f.Time}
	origin := spot{f.Time, scaled(box, 1/float64(f.Width), 1/float64(f.Height))}
	t.trails[origin] = append(t.trails[origin], tr)
	return tr
}

// grow takes a trail one frame further, and reports whether it goes on.
func (t *trailer) grow(tr *trail, next analysed) (goesOn bool) {
	f, last := next.frame, path(tr.spots).last()
	box, match, errMatch := matchHead(head(tr.frame, last.box), f, last.box)
	if match < leastMatch {
		box = last.box
	}
	t.failure = cmp.Or(t.failure, errMatch)
	seen, detected := sameFace(next.faces, box)
	if !detected && (match < sureMatch || len(tr.spots)%3 == 0) {
		var err error
		seen, detected, err = t.detect(f, box)
		t.failure = cmp.Or(t.failure, err)
	}
	if detected {
		box, tr.anchor, tr.detected = seen, head(f, seen), f.Time
	}
	unseen := (f.Time - tr.detected).Abs()
	goesOn = detected || match >= leastMatch && (unseen <= patience || unseen <= mostPatience && correlation(tr.anchor, head(f, box)) >= leastMatch)
	if goesOn = goesOn && box.Covered(face.Box{W: float64(f.Width), H: float64(f.Height)}) > 0.15; goesOn {
		if other, known := sameFace(next.faces, box); known {
			box, tr.joined, goesOn = other, true, false
		}
		tr.spots, tr.frame = append(tr.spots, spot{f.Time, box}), f
	}
	if !goesOn {
		tr.frame, tr.anchor = nil, nil
	}
	return goesOn
}

// detect looks for a face of about a box's size and place.
func (t *trailer) detect(f *capture.Frame, box face.Box) (face.Box, bool, error) {
	const side, span = 96, 2.3 // as the scanner's windows, so that no network is compiled again
	view, err := f.View(face.Around(box.Centre(), span*box.Side(), span*box.Side()), side, side)
	if err != nil {
		return box, false, err
	}
	found, err := t.detector.Detect(view.Frame)
	best, overlap := box, 0.3
	for _, d := range found {
		if there := d.Moved(view.ToSource).Box; there.IoU(box) > overlap {
			best, overlap = there, there.IoU(box)
		}
	}
	return best, best != box, err
}

// A head is compared at headSide×headSide points, and may move by headReach of them in a step.
const headSide, headReach = 20, 12

func head(f *capture.Frame, box face.Box) []byte {
	pix := make([]byte, headSide*headSide)
	f.Thumbnail(box, pix, headSide)
	return pix
}

// matchHead returns the place near a box that looks most like a head, and their correlation.
func matchHead(head []byte, f *capture.Frame, box face.Box) (face.Box, float64, error) {
	const side = headSide + 2*headReach
	if slices.Max(head)-slices.Min(head) < 12 { // a blank matches anything
		return box, 0, nil
	}
	pix := make([]byte, side*side)
	f.Thumbnail(box.Grow(float64(side)/headSide), pix, side)
	around, errAround := gocv.NewMatFromBytes(side, side, gocv.MatTypeCV8UC1, pix)
	template, errTemplate := gocv.NewMatFromBytes(headSide, headSide, gocv.MatTypeCV8UC1, head)
	if err := errors.Join(errAround, errTemplate); err != nil {
		return box, 0, err
	}
	scores, all := gocv.NewMat(), gocv.NewMat()
	defer func() { _ = errors.Join(around.Close(), template.Close(), scores.Close(), all.Close()) }()
	if err := gocv.MatchTemplate(around, template, &scores, gocv.TmCcoeffNormed, all); err != nil {
		return box, 0, err
	}
	_, best, _, at := gocv.MinMaxLoc(scores)
	moved := at.Sub(image.Pt(headReach, headReach))
	box.X, box.Y = box.X+float64(moved.X)*box.W/headSide, box.Y+float64(moved.Y)*box.H/headSide
	return box, float64(best), nil
}
