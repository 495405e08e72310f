package redact

import (
	"cmp"
	"slices"

	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

// Doubt is a reason to look at a track, in words for a user.
type Doubt string

// The doubts.
const (
	Glimpsed  Doubt = "seen only for a moment, and may be no face"
	Lost      Doubt = "lost for a while, and hidden where it was likely to be"
	Dissolves Doubt = "another face takes its place with no cut"
	Mixed     Doubt = "may show more than one person"
	Unsure    Doubt = "seen too poorly to tell who it is"
	Overlaps  Doubt = "partly hidden where a hidden face overlaps it"
)

func (t *Track) doubt(d Doubt) {
	if !slices.Contains(t.doubts, d) {
		t.doubts = append(t.doubts, d)
	}
}

func (t *Track) resemble(person string, likely bool) {
	if !slices.Contains(t.like, person) {
		t.like = append(t.like, person)
	}
	if likely && !slices.Contains(t.likely, person) {
		t.likely = append(t.likely, person)
	}
}

// found is a track while it is analysed.
type found struct {
	*Track
	mean  face.Vector // nil if it gave no sample
	clear bool        // it was seen well enough to be told from another
}

func isClear(s face.Sample) bool { return s.Quality >= 0.3 && s.Turn <= 0.45 && !s.Faint }

// add takes a track that has ended. share maps its boxes.
func (a *analysis) add(t pipeline.Track, share func(spot) spot) {
	f := &found{Track: &Track{Verdict: t.Verdict}, clear: slices.ContainsFunc(t.Samples, isClear)}
	for _, p := range t.Path {
		f.path = append(f.path, share(spot{p.Time, p.Box}))
	}
	a.found = append(a.found, f)
	if t.ID == 0 {
		f.doubt(Glimpsed)
	}
	if len(t.Samples) == 0 {
		return
	}
	f.mean, _ = face.Mean(t.Samples)
	lenient, errJudge := recognize.NewJudge(a.lenient).Update(a.gallery, t.Samples)
	f.stranger = lenient.Status == recognize.Unknown && t.Verdict.Status != recognize.Known
	for _, v := range []recognize.Verdict{t.Verdict, lenient} {
		const conceivable, likely = 0.02, 0.5
		if best := v.Evidence.Best; best != nil && v.Confidence >= conceivable {
			f.resemble(best.Person, v.Confidence >= likely)
		}
	}
	if a.isMixed(t, f.mean) {
		f.doubt(Mixed)
		f.Verdict.Status, f.Verdict.Person, f.Verdict.Name, f.stranger = recognize.Undecided, "", "", false
	}
	var errUpright, errPortrait error
	if crop, has := bestCrop(t); has {
		if f.stranger && !a.Keeping && !a.plan.Photo {
			f.stranger, errUpright = a.isUpright(crop)
		}
		f.Portrait, errPortrait = portrait(crop)
	}
	a.failure = cmp.Or(a.failure, errJudge, errUpright, errPortrait)
}

// isUpright reports whether a face was described the right way up. Upside down, anybody looks like a stranger.
func (a *analysis) isUpright(crop pipeline.Crop) (bool, error) {
	upright, _, err := detect.Upright(a.pack, crop.Picture)
	return err == nil && slices.Equal(upright.Pix, crop.Picture.Pix), err
}

// isMixed reports whether a track once showed somebody else than it does at its end. Its verdict is on its last samples alone.
func (a *analysis) isMixed(t pipeline.Track, mean face.Vector) bool {
	cosine, unlike := a.pack.ThresholdMetric().Cosine, 0
	for _, s := range t.History {
		if isClear(s) && cosine(s.Vector, mean) < a.pack.Thresholds().Unlike {
			unlike++
		}
	}
	renamed := slices.ContainsFunc(t.Labels, func(l pipeline.Label) bool { return l.Name != "" && l.Name != t.Verdict.Name })
	return unlike >= 2 || renamed
}

func bestCrop(t pipeline.Track) (pipeline.Crop, bool) {
	best := -1
	for i, crop := range t.Crops {
		if crop.Picture != nil && (best < 0 || t.Samples[i].Quality > t.Samples[best].Quality) {
			best = i
		}
	}
	if best < 0 {
		return pipeline.Crop{}, false
	}
	return t.Crops[best], true
}

func portrait(crop pipeline.Crop) ([]byte, error) {
	const side, quality = 128, 85
	box := crop.Detection.Box
	view, err := crop.Picture.SmoothView(face.Around(box.Centre(), 1.5*box.Side(), 1.5*box.Side()), side, side)
	if err != nil {
		return nil, err
	}
	return view.JPEG(quality)
}

// differ reports whether two tracks are likely to show two people. A poor view is unlike its own face, and a glimpse says nothing.
func (a *analysis) differ(x, y *found) bool {
	bar := a.pack.Thresholds().Different
	if x.clear && y.clear {
		bar = a.pack.Thresholds().Same
	}
	return !x.isGlimpse() && !y.isGlimpse() && a.pack.ThresholdMetric().Cosine(x.mean, y.mean) < bar
}

// isGlimpse allows a poor view longer, since a face that leaves the picture often ends in a scrap of a track.
func (f *found) isGlimpse() bool {
	seen := f.End() - f.Start()
	return f.mean == nil || seen < lead || !f.clear && seen < 2*lead
}

// compare holds the nameless tracks against the named ones. The same camera on the same day tells more than the gallery can.
func (a *analysis) compare() {
	cosine := a.pack.ThresholdMetric().Cosine
	for _, named := range a.found {
		person := named.Verdict.Person
		if person == "" {
			continue
		}
		for _, f := range a.found {
			if f.Verdict.Person != "" || f.mean == nil {
				continue
			}
			if c := cosine(f.mean, named.mean); c >= a.pack.Thresholds().Different {
				f.resemble(person, c >= a.pack.Thresholds().Same)
			}
			if f.Start() <= named.End() && named.Start() <= f.End() && !slices.Contains(f.apart, person) && sharesFrame(f.path, named.path) {
				f.apart = append(f.apart, person)
			}
		}
	}
}

func sharesFrame(a, b path) bool {
	return slices.ContainsFunc(a, func(s spot) bool { return len(b.within(s.at, s.at)) > 0 })
}
