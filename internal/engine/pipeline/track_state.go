package pipeline

import (
	"maps"
	"slices"
	"time"

	"facelive/detect"
	"facelive/face"
	"facelive/recognize"
	"facelive/setbuilder"
	"facelive/track"
)

// trackState is all that the pipeline knows of a living track.
type trackState struct {
	motion *track.Track
	id     int // zero until it is announced
	visit  string
	// heldBack delays its Started event, since it may be a lost track's face. See rejoin.
	heldBack bool

	set          setbuilder.Set
	crops        map[int]Crop  // by sample
	keepCrops    bool          // listeners get them too
	seconds      []face.Sample // the samples that the second network has described, with its vectors
	insistent    bool
	pending      *pendingSample
	mismatched   bool // its latest vector did not match its set, so the next sighting is checked
	blurredSteps int  // mismatches in a row that were put down to motion blur
	path         []Position

	// These are from when a detector last saw it.
	detectedAt time.Duration
	detection  face.Detection
	look       detect.Look
	sketch     []float64

	origin origin

	stillness stillness
	// toldPicture and toldFixture are what listeners last heard of its stillness.
	toldPicture, toldFixture bool

	keepHistory bool
	history     []face.Sample

	judge       *recognize.Judge
	setChanged  bool              // the set has changed since it was judged
	ownVerdict  recognize.Verdict // the judge's verdict, from this track's samples alone
	verdict     recognize.Verdict // the verdict shown, once clashes with other tracks are settled
	namedByHand bool
	labels      []Label

	seenWith map[*trackState]bool // living tracks that have shared a frame with it
	ruledOut map[string]bool      // people it cannot be: a track seen with it ended under their name
}

func (p *Pipeline) newTrackState(motion *track.Track) *trackState {
	// Without the metric, one child who takes another's place would pass for them.
	cosine := p.pack.ThresholdMetric().Cosine
	s := &trackState{
		motion: motion, set: setbuilder.Set{Cosine: cosine}, origin: origin{cosine: cosine},
		keepHistory: p.options.KeepHistory, keepCrops: p.options.KeepCrops, insistent: p.options.Insistent,
		verdict: recognize.Verdict{Status: recognize.Undecided},
		crops:   map[int]Crop{}, seenWith: map[*trackState]bool{}, ruledOut: map[string]bool{},
	}
	s.judge = recognize.NewJudge(p.options.Rule).Asking(func(crops int) ([]face.Vector, error) { return p.secondVectors(s, crops) })
	return s
}

// wantsSample reports whether a view of the face is worth a sample.
func (s *trackState) wantsSample(at time.Duration, quality, size float64) bool {
	return s.heldBack || s.mismatched || s.pending == nil && (s.set.Wants(at, quality, size) || s.insists(at, quality))
}

// insists reports whether a face is likely to be somebody, and has given fewer samples than the rule allows a passer-by.
func (s *trackState) insists(at time.Duration, quality float64) bool {
	const likely, most, spacing = 0.5, 10, 2 * Beat
	if !s.insistent || s.ownVerdict.Status == recognize.Known || s.ownVerdict.Confidence < likely || s.set.Offered() >= most {
		return false
	}
	latest := s.set.Samples()[s.set.Offered()-1]
	return at-latest.Time >= spacing && quality >= latest.Quality/2
}

// mirrorsNext reports whether to flip the next sample. Flipping every other one
// averages out some of the model's noise without extra embeddings.
func (s *trackState) mirrorsNext() bool { return s.set.Offered()%2 == 1 }

// add puts a sample in the set, with its crop if it has one.
func (s *trackState) add(sample face.Sample, crop Crop) {
	id := s.set.Add(sample)
	s.origin.add(sample)
	s.setChanged, s.mismatched = true, false
	if s.keepHistory {
		s.history = append(s.history, sample)
	}
	if crop.Picture == nil {
		return
	}
	s.crops[id] = crop
	members := s.set.Samples()
	maps.DeleteFunc(s.crops, func(id int, _ Crop) bool {
		return !slices.ContainsFunc(members, func(m face.Sample) bool { return m.ID == id })
	})
}

func (s *trackState) snapshot() Track {
	t := Track{
		ID: s.id, Visit: s.visit, Start: s.motion.Start, End: s.motion.Seen, Box: s.motion.Box, Flaw: s.look.Flaw,
		Verdict: s.verdict, Labels: slices.Clip(s.labels), Path: slices.Clip(s.path), Samples: s.set.Samples(),
		History: slices.Clip(s.history), Picture: s.stillness.picture, Fixture: s.stillness.fixture,
	}
	if s.keepCrops && len(s.crops) > 0 {
		for _, sample := range t.Samples {
			t.Crops = append(t.Crops, s.crops[sample.ID])
		}
	}
	return t
}
