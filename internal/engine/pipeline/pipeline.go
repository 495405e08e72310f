// Package pipeline turns frames into named tracks. One pipeline serves one
// source, of any kind. It runs on stream time alone, so a file gives the same
// answer however its work was scheduled.
//
// Each analysed frame goes through these stages:
//
//  1. Faces are located by thumbnail (predict.go), and the detector finds the rest.
//  2. The tracker gives each face to a track, comparing faces if in doubt (frame_faces.go, drift.go).
//  3. Good views become samples, most of them in the background (pending.go).
//  4. A new track is merged into a lost one (rejoin.go), or announced.
//  5. Tracks are judged against the gallery (naming.go), doubtful ones by a second network too (second.go).
//     Pictures (picture.go) block no name.
package pipeline

import (
	"cmp"
	"slices"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/models"
	"facelive/recognize"
	"facelive/track"
)

// Options are a pipeline's settings.
type Options struct {
	Limits detect.Limits
	Rule   recognize.Rule
	// Rotate is applied by Play and Photo. Feed takes frames as they are.
	Rotate Rotation
	// EveryFrame looks at all frames, not about ten a second.
	EveryFrame bool
	// Continuous means that one gap between two frames is no sign that the source is sparse, as a time-lapse is.
	Continuous bool
	// Thorough trusts no thumbnail: in every frame that is looked at, each face is detected and compared with its track.
	Thorough bool
	// Insistent takes more samples of a face that is close to a name. Its set then depends on the gallery, and is not for storing.
	Insistent bool
	KeepPath  bool
	KeepCrops bool
	// KeepHistory keeps every sample taken, also those that have left the set.
	KeepHistory bool
	// Glimpses also tells of faces that were seen too briefly to start a track: each ends, with the id 0.
	Glimpses bool
	// Saw, if set, is told of the faces in each frame that is analysed. Their boxes are those of the tracks' paths.
	Saw func(*capture.Frame, []face.Box)
	// LastTrack is the number after which its tracks are counted.
	LastTrack int
	// Overrule, if set, lays what a user has decided of a track over its verdict, and reports whether they gave it its name.
	Overrule func(visit string, track int, v recognize.Verdict) (_ recognize.Verdict, byHand bool)
	// Timed, if set, is told of each stage as it ends, from any goroutine.
	Timed func(stage string, began time.Time)
}

// Pipeline is not safe for concurrent use.
type Pipeline struct {
	pack    *models.Pack
	gallery func() *recognize.Gallery
	options Options
	listen  func(Event)
	// embed is the pack's Describe, unless a test has replaced it with one that fails.
	embed func(f *capture.Frame, landmarks face.Landmarks, mirrored bool) (face.Vector, error)

	pace         Pace
	scanner      *detect.Scanner
	compass      *compass                     // nil once the way up is known
	checkPass    func(at time.Duration) error // if set, may end Play after a frame
	tracker      track.Tracker
	states       map[*track.Track]*trackState
	living       []*trackState // oldest first
	recent       recentVisits
	wall         wall
	lastGallery  *recognize.Gallery
	frugal       bool
	sparse       bool          // the last frame came long after the one before
	started      int           // the latest track's number
	lastAnalysed time.Duration // the time of the last analysed frame
}

// New returns a pipeline. It asks for the gallery at each frame, so that a new
// snapshot takes effect at once. It calls listen from within Feed and Flush.
func New(pack *models.Pack, gallery func() *recognize.Gallery, options Options, listen func(Event)) *Pipeline {
	if options.Timed == nil {
		options.Timed = func(string, time.Time) {}
	}
	return &Pipeline{
		started: options.LastTrack,
		pack:    pack, gallery: gallery, options: options, listen: listen, embed: pack.Describe,
		scanner: detect.NewScanner(pack, options.Limits), states: map[*track.Track]*trackState{},
	}
}

var nobody = recognize.NewGallery(nil, nil, nil)

// Nobody is the gallery for a pipeline that only gathers image sets.
func Nobody() *recognize.Gallery { return nobody }

// SetFrugal makes the pipeline search and sample less, for a machine that cannot keep up.
// Only then do samples depend on the verdict: a face that awaits one gets them all.
func (p *Pipeline) SetFrugal(frugal bool) { p.frugal, p.scanner.Frugal = frugal, frugal }

// Feed takes the source's next frame. Frames that its [Pace] would pass over
// may be left out. After an error the pipeline can still be fed, read and flushed.
func (p *Pipeline) Feed(f *capture.Frame) error {
	if p.options.EveryFrame {
		return p.Look(f)
	}
	if !p.pace.Take(f.Time) {
		return nil
	}
	return p.analyse(f)
}

// Look is like [Pipeline.Feed], for a frame in which faces will be hidden: it never
// passes the frame over, nor leaves a new face for a later search.
func (p *Pipeline) Look(f *capture.Frame) error {
	p.scanner.Hurry()
	return p.analyse(f)
}

// Follow is like [Pipeline.Look], but searches for new faces only as often as [Pipeline.Feed] does.
func (p *Pipeline) Follow(f *capture.Frame) error { return p.analyse(f) }

// Recheck has the face that was last seen in a box compared with its track at the next frame, however alike they look
// and however fast it moves.
func (p *Pipeline) Recheck(box face.Box) {
	for _, s := range p.living {
		if s.motion.Box.IoU(box) > 0.5 {
			s.mismatched, s.blurredSteps = true, mostBlurredSteps
		}
	}
}

func (p *Pipeline) analyse(f *capture.Frame) error {
	began := time.Now()
	if gap := f.Time - p.lastAnalysed; p.options.Continuous && gap > 2*time.Second {
		p.scanner.Postpone(gap - gap/40) // a camera that dozes is swept every ten minutes
	}
	located, owners, toSearch := p.locateByThumbnail(f)
	found, err := p.scanner.Find(f, toSearch, located...)
	err = cmp.Or(err, p.askWayUp(f))
	p.options.Timed("detect", began)
	err = cmp.Or(err, p.collectPending(f.Time))
	if err != nil || p.Disoriented() {
		return err
	}
	// When frames are far apart, as in a time-lapse, a face may show in only one.
	const sparseGap = 400 * time.Millisecond
	sparse, wasSparse := f.Time-p.lastAnalysed > sparseGap, p.sparse
	p.sparse = sparse && f.Time-p.lastAnalysed < VisitGap/2
	return p.step(f, found, owners, sparse && (wasSparse || !p.options.Continuous) || f.Time == 0)
}

// Photo names the faces of a still picture, and returns that picture turned
// upright. Flush then ends their tracks.
func (p *Pipeline) Photo(f *capture.Frame) (*capture.Frame, error) {
	f, found, err := p.options.Rotate.Photo(p.pack, f)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(d face.Detection) bool { return d.Box.W < p.options.Limits.MinFace })
	_, err = p.Still(f, found)
	return f, err
}

// Still names faces that have been found in a picture, and returns their tracks in that
// order. It is for a pipeline that has seen nothing.
func (p *Pipeline) Still(f *capture.Frame, found []face.Detection) ([]Track, error) {
	if err := p.step(f, found, nil, true); err != nil {
		return nil, err
	}
	tracks := make([]Track, len(p.living))
	for i, s := range p.living {
		tracks[i] = s.snapshot()
	}
	return tracks, nil
}

// step moves every track on by one frame. The first len(located) faces were located
// by thumbnail, for those tracks. With onlyChance, the faces may show in no other frame,
// so they are sampled and announced at once.
//
// An error does not cut it short: the tracker has moved on by then, and each of its
// tracks must have a trackState. It returns the first error at the end.
func (p *Pipeline) step(f *capture.Frame, found []face.Detection, located []*track.Track, onlyChance bool) error {
	p.lastAnalysed = f.Time
	ff := newFrameFaces(p, f, found, located)
	boxes := make([]face.Box, len(found))
	for i, d := range found {
		boxes[i] = d.Box
	}
	if p.options.Saw != nil {
		p.options.Saw(f, boxes)
	}
	owners, ended := p.tracker.Step(f.Time, boxes, ff)
	p.endTracks(ended)

	var failure error
	seen := make([]*trackState, len(owners))
	for i, t := range owners {
		if p.states[t] == nil {
			p.states[t] = p.newTrackState(t)
			p.living = append(p.living, p.states[t])
		}
		seen[i] = p.states[t]
		err := p.observe(seen[i], ff, i, onlyChance)
		failure = cmp.Or(failure, err)
		seen[i] = p.rejoin(seen[i])
		seen[i].stillness.watch(f, boxes[i])
		p.wall.recall(seen[i], p.pack.Thresholds().Same)
	}
	for i, s := range seen {
		for _, other := range seen[:i] {
			s.seenWith[other], other.seenWith[s] = true, true
		}
		if s.set.Offered() == 0 {
			continue // its first sample failed, and a track starts only once it has one
		}
		// One faint sighting is more often a pattern in the scenery than a face.
		const confidentScore = 0.85
		if s.id == 0 && (onlyChance || !s.heldBack && (s.motion.Hits > 1 || found[i].Score >= confidentScore)) {
			p.started++
			s.id, s.visit = p.started, p.recent.resumeOrStart(s, f.Time, p.pack.Thresholds().Same)
			p.listen(Event{Started, s.snapshot()})
		}
	}
	err := p.updateVerdicts(f.Time)
	return cmp.Or(ff.err, failure, err)
}

// observe records a sighting, and samples it if the set wants that. As a rule, what is sampled
// does not depend on the gallery or the verdict, so a stored set can be named again later.
func (p *Pipeline) observe(s *trackState, ff *frameFaces, i int, onlyChance bool) error {
	d, at := ff.found[i], ff.frame.Time
	if p.options.KeepPath {
		s.path = append(s.path, Position{at, d.Box})
	}
	if i < len(ff.located) { // without landmarks it cannot be sampled
		return nil
	}
	s.look, s.detection, s.detectedAt = ff.looks[i], d, at
	s.sketch = sketchOf(ff.frame, d.Landmarks, 0)
	s.set.Frugal = p.frugal && !awaitsVerdict(s.verdict, at-s.motion.Start)
	if ff.blurred[i] || !s.wantsSample(at, s.look.Quality, d.Box.W) {
		return ff.err
	}
	if s.origin.checkedAt != at || s.set.Offered() == 0 {
		s.origin.see(at, s.look, d.Box.W)
	}
	sample := s.look.Sample(d)
	sample.Time, sample.Grey = at, colourless(ff.frame)
	var crop Crop
	var err error
	if p.options.KeepCrops || p.options.Rule.Second != nil {
		crop, err = NewCrop(ff.frame, d)
		if err != nil {
			return err
		}
	}
	if s.id != 0 && !onlyChance && ff.vectors[i] == nil && s.pending == nil {
		p.describeInBackground(s, ff.frame, sample, crop)
		return ff.err
	}
	sample.Vector = ff.vector(i, s.mirrorsNext())
	if ff.err != nil {
		return ff.err
	}
	s.add(sample, crop)
	if onlyChance && s.set.Offered() == 1 { // naming often needs two samples, so add the mirror image
		sample.Vector, err = p.describe(ff.frame, d.Landmarks, true)
		if err != nil {
			return err
		}
		s.add(sample, crop)
	}
	return nil
}

func (p *Pipeline) endTracks(tracks []*track.Track) {
	for _, t := range tracks {
		s := p.states[t]
		p.forget(s)
		if s.id != 0 {
			p.recent.remember(s)
			p.wall.remember(s)
		}
		if s.id != 0 || p.options.Glimpses {
			p.listen(Event{Ended, s.snapshot()})
		}
	}
}

// forget drops a track's state. Tracks that were seen with it can never take its name, unless they may share it.
func (p *Pipeline) forget(s *trackState) {
	s.discardPending()
	delete(p.states, s.motion)
	p.living = slices.DeleteFunc(p.living, func(other *trackState) bool { return other == s })
	for other := range s.seenWith {
		delete(other.seenWith, s)
		if s.verdict.Status == recognize.Known && !p.mayShareName(s, other) {
			other.ruledOut[s.verdict.Person] = true
		}
	}
}

// Flush ends every track, as at the end of a file.
func (p *Pipeline) Flush() { p.endTracks(p.tracker.Flush()) }

// Track returns the living track with an id.
func (p *Pipeline) Track(id int) (Track, bool) {
	for _, s := range p.living {
		if s.id == id && id != 0 {
			return s.snapshot(), true
		}
	}
	return Track{}, false
}

// Busy reports whether it has any track but fixtures.
func (p *Pipeline) Busy() bool {
	return slices.ContainsFunc(p.living, func(s *trackState) bool { return !s.stillness.fixture })
}

// Tracks returns the living ones.
func (p *Pipeline) Tracks() (tracks []Track) {
	for _, s := range p.living {
		if s.id != 0 {
			tracks = append(tracks, s.snapshot())
		}
	}
	return tracks
}

// ForgetVisits drops the recent visits of some faces, by their mean vectors. It also drops
// all pictures that are out of view, since those would otherwise stay in memory for good.
func (p *Pipeline) ForgetVisits(shows func(mean face.Vector) bool) {
	p.recent = slices.DeleteFunc(p.recent, func(visit recentVisit) bool { return shows(visit.mean) })
	p.wall = nil
}

// Faces returns what to show at a time, which may lie a little after the last frame fed.
func (p *Pipeline) Faces(at time.Duration) []Face {
	var faces []Face
	for _, s := range p.living {
		const showHiddenFor = 700 * time.Millisecond
		if !s.motion.Hidden || at-s.motion.Seen <= showHiddenFor && !s.motion.Displaced() {
			faces = append(faces, Face{s.id, s.motion.Predict(at), s.verdict, s.look.Flaw, s.motion.Hidden, s.detection, s.detectedAt, s.visit, s.motion.Start, s.stillness.fixture})
		}
	}
	return faces
}
