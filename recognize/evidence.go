package recognize

import "math"

// Method says which evidence names a track.
type Method string

// The methods. All but Fused exist to show what each part contributes.
const (
	Fused Method = "fused" // ADNT and PML together
	ADNT  Method = "adnt"  // reconstruction error and votes
	PML   Method = "pml"   // subspace similarity
	Mean  Method = "mean"  // the cosine of mean vectors, as a baseline
)

// Match is how well a set fits one person.
type Match struct {
	Person     string  `json:"person"`
	Name       string  `json:"name"`
	Votes      int     `json:"votes"`      // samples that the person's ADNT model reconstructs best
	Error      float64 `json:"error"`      // that model's mean reconstruction error
	Similarity float64 `json:"similarity"` // of the two subspaces under the PML metric, 0 to 1

	share, cosine float64
	agreement     float64 // among the person's own photos
}

// score ranks matches. For each method it is about as large as a cosine.
func (m Match) score(method Method) float64 {
	// A model that gives back its person's mean, of length a, has the error
	// 1 + a² − 2a·cos. Solving for cos makes people of many and few photos comparable.
	fit := (1 + m.agreement*m.agreement - m.Error) / (2 * m.agreement)
	switch method {
	case ADNT:
		return fit
	case PML:
		return m.Similarity
	case Mean:
		return m.cosine
	default:
		return (fit + m.Similarity) / 2
	}
}

// Evidence is everything that a verdict rests on.
type Evidence struct {
	Samples  int    `json:"samples"`
	Best     *Match `json:"best"` // nil when nobody enrolled is at all alike
	RunnerUp *Match `json:"runner_up"`

	method    Method
	people    int
	size      float64 // the faces' weighted mean width
	weight    float64 // the sum of the samples' quality
	agreement float64 // among the samples
}

// Features returns, by name, the quantities that a [Rule] weighs. There are none
// without a best match.
//
// Frames of one track are not independent, so nothing here grows with their
// number: a stranger who stays does not collect evidence.
func (e Evidence) Features() map[string]float64 {
	if e.Best == nil {
		return nil
	}
	// The runner-up stands for what any face scores by chance. A small gallery
	// has no telling one, so it is never taken to be below that level.
	const chance = 0.25
	rival := chance
	if e.RunnerUp != nil {
		rival = max(rival, e.RunnerUp.score(e.method))
	}
	features := map[string]float64{
		"bias":          1,
		"runner_up":     rival,
		"log_people":    math.Log(float64(e.people)),
		"smallness":     24 / max(e.size, 16),
		"fewness":       1 / float64(e.Samples),
		"set_spread":    1 - e.agreement,
		"person_spread": 1 - e.Best.agreement,
	}
	if e.method == Mean {
		features["cosine"] = e.Best.cosine
	}
	if e.method == PML || e.method == Fused {
		features["pml_similarity"] = e.Best.Similarity
	}
	if e.method == ADNT || e.method == Fused {
		features["adnt_fit"] = e.Best.score(ADNT)
		features["adnt_votes"] = e.Best.share
	}
	return features
}
