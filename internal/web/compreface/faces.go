package compreface

import (
	"cmp"
	"math"
	"slices"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

// result is a face as a reply shows it.
type result struct {
	Box        box                `json:"box"`
	Landmarks  [][2]int           `json:"landmarks,omitempty"`
	Embedding  face.Vector        `json:"embedding,omitempty"`
	Subjects   []match            `json:"subjects,omitzero"`
	Subject    string             `json:"subject,omitempty"`
	Similarity *float64           `json:"similarity,omitempty"`
	Times      map[string]float64 `json:"execution_time,omitempty"` // milliseconds

	detection face.Detection
	verdict   recognize.Verdict
	mean      face.Vector
}

type box struct {
	Probability float64 `json:"probability"`
	Left        int     `json:"x_min"`
	Top         int     `json:"y_min"`
	Right       int     `json:"x_max"`
	Bottom      int     `json:"y_max"`
}

type match struct {
	Subject    string  `json:"subject"`
	Similarity float64 `json:"similarity"`
}

func round(x float64) float64 { return math.Round(x*1e5) / 1e5 }

// probability puts a detector's score on the scale that clients' thresholds expect,
// where the faintest face that is found has 0.8, and a clear one 0.99.
func probability(score float64) float64 { return round(max(1-0.2*math.Pow(max(1-score, 0)/0.3, 3), 0)) }

// similarity is 0.5 or more only where facelive itself would give the name.
func similarity(v recognize.Verdict) float64 {
	if v.Status == recognize.Known {
		return round(max(v.Confidence, 0.6))
	}
	return round(doubtful * v.Confidence)
}

// doubtful is under 0.4 too, at which Double Take stops saying "unknown".
const doubtful = 0.39

// find returns a picture's faces, the largest first. It fails if there are none.
func (a *api) find(picture *capture.Frame, o options) (results []*result, err error) {
	began := time.Now()
	found, err := detect.InPhoto(a.Pack, picture)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, func(a, b face.Detection) int { return cmp.Compare(b.Box.Side(), a.Box.Side()) })
	if o.crop {
		found, o.threshold = []face.Detection{a.wholeFace(picture, found)}, 0
	}
	for _, d := range found {
		r := d.Box.Rect().Intersect(picture.Bounds())
		f := &result{Box: box{probability(d.Score), r.Min.X, r.Min.Y, r.Max.X, r.Max.Y}, detection: d}
		for i := 0; i < len(d.Landmarks) && slices.Contains(o.plugins, "landmarks"); i++ {
			f.Landmarks = append(f.Landmarks, [2]int{int(math.Round(d.Landmarks[i].X)), int(math.Round(d.Landmarks[i].Y))})
		}
		if o.status {
			f.Times = map[string]float64{"detector": float64(time.Since(began).Milliseconds())}
		}
		if f.Box.Probability >= o.threshold && (o.limit == 0 || len(results) < o.limit) {
			results = append(results, f)
		}
	}
	if len(results) == 0 {
		return nil, bad(noFace, "No face is found in the given image")
	}
	return results, nil
}

// wholeFace is for a picture that is said to be a crop of one face. Found landmarks still align it best.
func (a *api) wholeFace(picture *capture.Frame, found []face.Detection) face.Detection {
	w, h := float64(picture.Width), float64(picture.Height)
	if len(found) > 0 {
		return found[0]
	}
	d := face.Detection{Box: face.Box{W: w, H: h}, Landmarks: a.Pack.Template(), Score: 1}
	for i, p := range d.Landmarks {
		d.Landmarks[i] = face.Point{X: p.X * w, Y: p.Y * h}
	}
	return d
}

// judge gives each face its verdict against a gallery, as `facelive process` does for a photo.
func (a *api) judge(picture *capture.Frame, results []*result, against *recognize.Gallery, o options) error {
	began, found := time.Now(), make([]face.Detection, len(results))
	for i, r := range results {
		found[i] = r.detection
	}
	rule, err := a.Pack.Rule(recognize.Fused, a.strictness())
	if err != nil {
		return err
	}
	p := pipeline.New(a.Pack, func() *recognize.Gallery { return against }, pipeline.Options{Rule: rule}, func(pipeline.Event) {})
	tracks, err := p.Still(picture, found)
	for i, t := range tracks {
		r := results[i]
		r.verdict = t.Verdict
		r.mean, _ = face.Mean(t.Samples)
		if slices.Contains(o.plugins, "calculator") {
			r.Embedding = r.mean
		}
		if o.status {
			r.Times["calculator"] = float64(time.Since(began).Milliseconds()) / float64(len(results))
		}
	}
	return err
}

func (a *api) reply(result any, o options) object {
	if o.status {
		pack := "facelive." + a.Pack.Base()
		return object{"result": result, "plugins_versions": object{"detector": pack, "calculator": pack}}
	}
	return object{"result": result}
}
