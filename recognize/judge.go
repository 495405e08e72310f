package recognize

import (
	"cmp"
	"math"
	"slices"

	"facelive/face"
	"facelive/recognize/adnt"
	"facelive/recognize/grassmann"
	"facelive/recognize/pml"
)

// Status is the kind of a verdict.
type Status string

// The statuses.
const (
	Undecided Status = "undecided" // too little evidence
	Known     Status = "known"     // an enrolled person
	Unknown   Status = "unknown"   // enough good evidence that it is nobody enrolled
)

// Verdict says who a set shows.
type Verdict struct {
	Status Status
	// Person and Name are set only when the status is Known.
	Person, Name string
	// Confidence is the probability that the evidence's best match is right.
	Confidence float64
	Evidence   Evidence
	// Dismissed means that the set is like one that a user said is not a person.
	Dismissed bool
}

// conclusive is how many clear samples can show a face to be unknown. An alarm should not rest on one frame.
const conclusive = 2

// SecondCrops is how many of a set's best crops a second network describes at most. More add next to nothing.
const SecondCrops = 2

// Judge keeps the running verdict of one sliding set. It is not safe for
// concurrent use.
type Judge struct {
	rule    Rule
	second  func(crops int) ([]face.Vector, error)
	metric  *pml.LowRank  // under which the members were mapped
	members []face.Sample // mapped
	entered int
	ballot  adnt.Ballot
	window  grassmann.Window
	verdict Verdict
}

// NewJudge returns a judge that has seen nothing.
func NewJudge(rule Rule) *Judge { return &Judge{rule: rule} }

// Asking lets the judge ask a second network when it is in doubt, and returns it. second
// gives that network's vectors of the set's best crops, the best first and at least so many if it can, or none if there are no crops.
func (j *Judge) Asking(second func(crops int) ([]face.Vector, error)) *Judge {
	j.second = second
	return j
}

// Update returns the verdict on the set as it now stands. It pays only for the
// samples that have entered, which it tells by their IDs. The gallery may differ
// from call to call.
func (j *Judge) Update(gallery *Gallery, samples []face.Sample) (Verdict, error) {
	evidence, err := j.weigh(gallery, samples)
	if err != nil {
		return Verdict{}, err
	}
	if j.rule.Doubts(evidence.Features(), j.entered) {
		evidence, err = j.askSecond(gallery, evidence)
		if err != nil {
			return Verdict{}, err
		}
	}
	features := evidence.Features()
	verdict := Verdict{Status: Undecided, Confidence: 1 / (1 + math.Exp(-j.rule.LogOdds(features))), Evidence: evidence, Dismissed: evidence.dismissed}

	switch {
	case evidence.Best != nil && j.rule.Names(features, j.entered, evidence.Best.Person == j.verdict.Person):
		verdict.Status, verdict.Person, verdict.Name = Known, evidence.Best.Person, evidence.Best.Name
	case verdict.Dismissed, j.isStranger(evidence):
		verdict.Status = Unknown
	}
	j.verdict = verdict
	return verdict, nil
}

// isStranger reports whether a set shows its face well enough to have been named, and is far
// from that. The runner-up has no say, since a face that is like two enrolled people is no stranger's.
func (j *Judge) isStranger(e Evidence) bool {
	margin := math.Inf(-1)
	if e.Best != nil {
		margin = j.rule.margin(e.features(0))
	}
	if j.verdict.Status == Unknown {
		return margin < 0
	}
	return margin < -2*slack && e.clear >= conclusive
}

// askSecond spares the second network where the gallery could not use its say.
func (j *Judge) askSecond(gallery *Gallery, e Evidence) (Evidence, error) {
	if j.second == nil || !gallery.secondKnows(e) {
		return e, nil
	}
	const decisive = 3 // in log-odds from the bar. The best crop alone often is.
	vectors, err := j.second(1)
	byBest := gallery.Second(e, vectors[:min(len(vectors), 1)])
	if err != nil || math.Abs(j.rule.margin(byBest.Features())) > decisive {
		return byBest, err
	}
	vectors, err = j.second(SecondCrops)
	return gallery.Second(e, vectors), err
}

// follow lets votes and vectors enter and leave with the set.
func (j *Judge) follow(metric *pml.LowRank, samples []face.Sample) {
	if metric != j.metric {
		j.entered -= len(j.members)
		j.metric, j.members, j.ballot, j.window = metric, nil, adnt.Ballot{}, grassmann.Window{}
	}
	members := make([]face.Sample, len(samples))
	for i, s := range samples {
		if at := indexOf(j.members, s.ID); at >= 0 {
			members[i] = j.members[at]
			continue
		}
		s.Vector = metric.Map(s.Vector)
		members[i] = s
		j.entered++
		j.ballot.Add(s.ID, s.Vector, s.Quality)
		j.window.Add(s.ID, s.Vector, s.Quality)
	}
	for _, s := range j.members {
		if indexOf(members, s.ID) < 0 {
			j.ballot.Remove(s.ID)
			j.window.Remove(s.ID)
		}
	}
	j.members = members
}

func indexOf(samples []face.Sample, id int) int {
	return slices.IndexFunc(samples, func(s face.Sample) bool { return s.ID == id })
}

func (j *Judge) weigh(gallery *Gallery, samples []face.Sample) (Evidence, error) {
	e := Evidence{Samples: len(samples), method: j.rule.Method, people: gallery.Len()}
	if len(samples) == 0 {
		return e, nil
	}
	e.view(samples)
	// What is dismissed stands still, and looks much the same each time. It is compared
	// without the metric, which shrinks most of what there is to a thing that is no face.
	plain, _ := face.Mean(samples)
	e.dismissed = gallery.dismisses(plain, cmp.Or(j.rule.Dismiss, 0.85))
	if e.dismissed || gallery.Len() == 0 {
		return e, nil
	}
	if gallery.shared == nil && e.method == Mean {
		j.entered = len(samples)
		for _, c := range gallery.shortlist(gallery.metric.Map(plain)) {
			e.matches = append(e.matches, Match{Person: c.ID, Name: c.Name, cosine: c.cosine})
		}
		return e.By(Mean), nil
	}
	j.follow(gallery.metric, samples)
	mean, agreement := face.Mean(j.members)
	candidates, err := gallery.withProfiles(gallery.shortlist(mean))
	if err != nil || len(candidates) == 0 {
		return e, err
	}
	span, err := j.window.Span(rank)
	if err != nil {
		return e, err
	}
	span, err = gallery.shared.metric.Map(span)
	if err != nil {
		return e, err
	}
	models := make([]*adnt.Model, len(candidates))
	for i, c := range candidates {
		models[i] = c.profile.model
	}
	matches := make([]Match, len(candidates))
	for i, tally := range j.ballot.Count(models) {
		c := candidates[i]
		matches[i] = Match{
			Person: c.ID, Name: c.Name,
			Votes: tally.Votes, Error: tally.Error, Similarity: c.profile.similarity(span, e.size),
			share: tally.Share, cosine: c.cosine, fit: fit(tally.Error, c.profile.agreement, agreement),
		}
	}
	e.matches = matches
	return e.By(e.method), nil
}
