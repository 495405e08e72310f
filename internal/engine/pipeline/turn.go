package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/models"
)

// Rotation is how far to turn a source clockwise, in degrees, after any turn that its
// own metadata asks for. The empty one leaves it to the pipeline to notice.
type Rotation string

// Rotations are the valid ones, by quarters.
var Rotations = []Rotation{"0", "90", "180", "270"}

// Quarters returns 0 for the empty rotation.
func (r Rotation) Quarters() int { return max(slices.Index(Rotations, r), 0) }

// MarshalJSON gives a number, or null for the empty rotation.
func (r Rotation) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(r, "null")), nil }

// UnmarshalJSON implements [json.Unmarshaler].
func (r *Rotation) UnmarshalJSON(data []byte) error {
	if *r = Rotation(data); *r == "null" {
		*r = ""
	} else if !slices.Contains(Rotations, *r) {
		return errors.New("give rotate as the number 0, 90, 180 or 270, or as null to have a turn noticed")
	}
	return nil
}

// Photo returns a still picture turned upright, and its faces.
func (r Rotation) Photo(d detect.Detector, f *capture.Frame) (*capture.Frame, []face.Detection, error) {
	if r == "" {
		return detect.Upright(d, f)
	}
	f, err := f.Turned(r.Quarters())
	if err != nil {
		return nil, nil, err
	}
	found, err := detect.InPhoto(d, f)
	return f, found, err
}

const (
	// askEvery is the least time between two votes on which way is up.
	askEvery = 190 * time.Millisecond
	// votesToSettle decide the way up. A camera that has been turned takes votesToReturn to turn again.
	votesToSettle, votesToReturn = 3, 25
	// filePatience is how long a file that seems turned is read on for an upright face,
	// in case it only opens on somebody lying down.
	filePatience = 30 * time.Second
	// mostHeld bounds the events kept back from a file's listener. A file with so many is taken as it is.
	mostHeld = 200
)

// compass counts the faces' votes on which way is up. Upright faces settle the matter
// for good, unless the picture has been turned already, which may have been a mistake.
type compass struct {
	votes   [4]int // by quarters to turn
	latest  int    // the latest look's vote, or 0
	nextAsk time.Duration
	turned  bool
	file    bool
}

func (c *compass) vote(quarters int) {
	c.latest = quarters
	if quarters == 0 && c.turned {
		c.votes = [4]int{}
		return
	}
	c.votes[quarters]++
}

// turn returns the quarters that have enough votes, and far more than all the rest, or 0.
func (c *compass) turn() int {
	needed := votesToSettle
	if c.turned {
		needed = votesToReturn
	}
	most := slices.Max(c.votes[:])
	rest := c.votes[0] + c.votes[1] + c.votes[2] + c.votes[3] - most
	if most < needed+2*rest {
		return 0
	}
	return slices.Index(c.votes[:], most)
}

// Notice starts or stops looking out for a camera that is not upright. See [Pipeline.TakeTurn].
func (p *Pipeline) Notice(on bool) {
	p.compass = nil
	if on && p.pack.Base() != models.Classic { // a cascade has no score to tell by
		p.compass = &compass{}
	}
}

// Disoriented reports whether a camera's latest face seemed not to be upright. Until that
// is decided, frames give no tracks, so that a resident upside down raises no alarm.
func (p *Pipeline) Disoriented() bool {
	c := p.compass
	return c != nil && c.latest != 0 && !c.turned && !c.file
}

// TakeTurn returns by how many more quarters the caller must turn frames from now on.
// Unless that is 0, it ends every track.
func (p *Pipeline) TakeTurn() int {
	if p.compass == nil || p.compass.turn() == 0 {
		return 0
	}
	quarters := p.compass.turn()
	p.compass = &compass{turned: true}
	p.Reorient()
	return quarters
}

// Reorient ends every track and has the whole picture searched, for frames that now come another way up.
func (p *Pipeline) Reorient() {
	p.Flush()
	p.scanner = detect.NewScanner(p.pack, p.options.Limits)
}

// askWayUp takes a vote from the frame that the scanner has just seen, if one is due.
func (p *Pipeline) askWayUp(f *capture.Frame) error {
	c := p.compass
	if c == nil || f.Time < c.nextAsk {
		return nil
	}
	c.nextAsk, c.latest = f.Time+askEvery, 0
	quarters, sure, err := p.scanner.WayUp(f)
	if sure {
		c.vote(quarters)
	}
	if c.votes[0] >= votesToSettle {
		p.compass = nil
	}
	return err
}

var errTurned = errors.New("the video is not upright")

// PlayFile opens a video for play, which calls [Pipeline.Play] on it. If no rotation is
// set and the video proves not to be upright, play is called once more, from the start and
// with the frames turned, and must replace what it made. The listener hears only of that pass.
func (p *Pipeline) PlayFile(ctx context.Context, path string, play func(*capture.Video) error) error {
	pass := func() error {
		video, err := capture.OpenFile(ctx, path)
		if err != nil {
			return err
		}
		defer video.Close()
		return play(video)
	}
	p.Notice(p.options.Rotate == "")
	if p.compass == nil {
		return pass()
	}
	first := &firstPass{Pipeline: p, tell: p.listen}
	p.compass.file, p.listen, p.checkPass = true, first.hold, first.check
	err := pass()
	if p.compass == nil || p.compass.turn() == 0 || err != nil && !errors.Is(err, errTurned) {
		first.release()
		return err
	}
	options := p.options
	options.Rotate = Rotations[p.compass.turn()]
	*p = *New(p.pack, p.gallery, options, first.tell)
	return pass()
}

// Rotation returns the one that was set, or that [Pipeline.PlayFile] has noticed.
func (p *Pipeline) Rotation() Rotation { return p.options.Rotate }

// firstPass keeps a file's events back while it may yet have to be played again.
type firstPass struct {
	*Pipeline
	tell       func(Event)
	held       []Event
	lastUnsure time.Duration // the last time at which it did not seem turned
}

func (f *firstPass) hold(e Event) {
	f.held = append(f.held, e)
	if f.compass == nil {
		f.release()
	}
}

func (f *firstPass) release() {
	for _, e := range f.held {
		f.tell(e)
	}
	f.held = nil
}

// check follows each frame, and ends the pass once the file is sure to be turned.
func (f *firstPass) check(at time.Duration) error {
	full := len(f.held) > mostHeld
	switch {
	case f.compass == nil || f.compass.turn() == 0 && full:
		f.compass = nil
		f.release()
	case f.compass.turn() == 0:
		f.lastUnsure = at
	case full || at-f.lastUnsure > filePatience:
		return errTurned
	}
	return nil
}
