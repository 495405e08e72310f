// Package calibrate fits a pack's metric, and the rules that turn evidence into confidence.
// It measures them on people whom the fit did not see.
package calibrate

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/recognize"
	"facelive/recognize/pml"
	"facelive/setbuilder"
)

// Methods are those for which a rule is fitted.
var Methods = []recognize.Method{recognize.Fused, recognize.ADNT, recognize.PML, recognize.Mean}

// Trial is one visit judged against one gallery by one method.
type Trial struct {
	Method   recognize.Method
	Fold     int  // 0 or 1; no person is in both
	People   int  // in the gallery
	Enrolled bool // the visitor is one of them
	Far      bool // the visitor's face stayed small
	Steps    []Step
}

// Step is the evidence after one more sample.
type Step struct {
	Features map[string]float64
	Samples  int
	Best     string
	Right    bool
	// Second is the same step once a second network has had its say.
	Second *Step
}

// Person is somebody's enrolled photos. Second is the same photos by a second network, if there is one.
type Person struct {
	Name           string
	Kind           int
	Photos, Second []recognize.Photo
}

// Half is one fold: people who are enrolled, with and without visits, and the metrics to judge them under.
type Half struct {
	Appearing, Absent    []Person
	Visits               []Visit
	Metric, SecondMetric pml.LowRank
}

// Split parts people, and the visits of strangers, into two halves.
func Split(people []Person, visits []Visit) (halves [2]Half) {
	var appearing, absent int
	sideOf := map[string]int{}
	for _, p := range people {
		if slices.ContainsFunc(visits, func(v Visit) bool { return v.Name == p.Name }) {
			sideOf[p.Name] = appearing % 2
			halves[appearing%2].Appearing = append(halves[appearing%2].Appearing, p)
			appearing++
		} else {
			halves[absent%2].Absent = append(halves[absent%2].Absent, p)
			absent++
		}
	}
	for i, v := range visits {
		side, known := sideOf[v.Name]
		if !known {
			side = i % 2
		}
		halves[side].Visits = append(halves[side].Visits, v)
	}
	return halves
}

// trialGallery is a gallery to try, and how that went.
type trialGallery struct {
	fold   int
	people []Person
	trials []Trial
}

// Trials judges each half's visits against galleries of many sizes, with one photo
// a person and with all. Those who are left out of a gallery are strangers to it.
//
// People who never appear are added only to the one-photo galleries. Mixed with people
// of more photos, they would teach the rule that one photo means a wrong match.
func Trials(ctx context.Context, halves [2]Half, progress jobs.Progress) ([]Trial, error) {
	random := rand.New(rand.NewPCG(1, 1))
	var galleries []*trialGallery
	for fold, half := range halves {
		for _, group := range groups(half.Appearing) {
			galleries = append(galleries, &trialGallery{fold: fold, people: group}, &trialGallery{fold: fold, people: onePhoto(group, random)})
		}
		for _, group := range crowds(half) {
			galleries = append(galleries, &trialGallery{fold: fold, people: onePhoto(group, random)})
		}
	}
	err := jobs.Each(ctx, galleries, "Trying galleries", progress, func(g *trialGallery) error { return g.try(halves[g.fold]) })
	var trials []Trial
	for _, g := range galleries {
		trials = append(trials, g.trials...)
	}
	return trials, err
}

// groups returns a few households, spread over the people, and two galleries that take every other person.
func groups(people []Person) (groups [][]Person) {
	const households = 3
	for _, size := range []int{3, smallGallery} {
		for i := range min(len(people)/size, households) {
			first := i * len(people) / min(len(people)/size, households)
			groups = append(groups, people[first:first+size])
		}
	}
	var alternate [2][]Person
	for i, p := range people {
		alternate[i%2] = append(alternate[i%2], p)
	}
	return slices.DeleteFunc(append(groups, alternate[:]...), func(group []Person) bool { return len(group) == 0 })
}

// crowds returns the galleries that hold the absent: one of everybody, and one of each kind, as a school's is.
func crowds(half Half) (groups [][]Person) {
	if len(half.Absent) > len(half.Appearing) {
		groups = append(groups, slices.Concat(half.Appearing, half.Absent))
	}
	byKind := map[int][]Person{}
	for _, p := range half.Absent {
		byKind[p.Kind] = append(byKind[p.Kind], p)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		if len(byKind) > 1 && len(byKind[kind]) > smallGallery {
			groups = append(groups, byKind[kind])
		}
	}
	return groups
}

func onePhoto(people []Person, random *rand.Rand) []Person {
	people = slices.Clone(people)
	for i, p := range people {
		chosen := random.IntN(len(p.Photos))
		people[i].Photos = p.Photos[chosen:][:1]
		if p.Second != nil {
			people[i].Second = p.Second[chosen:][:1]
		}
	}
	return people
}

func (g *trialGallery) snapshot(half Half) (*recognize.Gallery, error) {
	var entries, seconds []recognize.Person
	var everyone [][]recognize.Photo
	photos := map[string][]recognize.Photo{}
	for _, p := range g.people {
		entries = append(entries, recognize.Person{ID: p.Name, Name: p.Name, Mean: recognize.Centre(p.Photos)})
		everyone, photos[p.Name] = append(everyone, p.Photos), p.Photos
		if p.Second != nil {
			seconds = append(seconds, recognize.Person{ID: p.Name, Mean: recognize.Centre(p.Second)})
		}
	}
	shared, err := recognize.LearnUnder(half.Metric, everyone)
	if err != nil {
		return nil, err
	}
	fitted := map[string]*recognize.Profile{}
	return recognize.NewGallery(entries, shared, func(name string) (profile *recognize.Profile, err error) {
		if fitted[name] == nil {
			fitted[name], err = shared.Fit(photos[name])
		}
		return fitted[name], err
	}).Seconded(half.SecondMetric, seconds), nil
}

func (g *trialGallery) try(half Half) error {
	gallery, err := g.snapshot(half)
	if err != nil {
		return err
	}
	for _, v := range half.Visits {
		// Strangers of other kinds are easy, and would hide how often those of the gallery's own are misnamed.
		if !slices.ContainsFunc(g.people, func(p Person) bool { return p.Kind == v.Kind }) {
			continue
		}
		history, err := replay(v, gallery)
		if err != nil {
			return err
		}
		const nearWidth = 32
		far := !slices.ContainsFunc(v.Samples, func(s face.Sample) bool { return s.Size >= nearWidth })
		enrolled := slices.ContainsFunc(g.people, func(p Person) bool { return p.Name == v.Name })
		for _, method := range Methods {
			trial := Trial{Method: method, Fold: g.fold, People: len(g.people), Enrolled: enrolled, Far: far}
			for _, m := range history {
				step := stepOf(m.first.By(method), m.samples, v.Name)
				if m.both.Best.Second != nil {
					step.Second = new(stepOf(m.both.By(method), m.samples, v.Name))
				}
				trial.Steps = append(trial.Steps, step)
			}
			g.trials = append(g.trials, trial)
		}
	}
	return nil
}

func stepOf(e recognize.Evidence, samples int, truth string) Step {
	return Step{Features: e.Features(), Samples: samples, Best: e.Best.Person, Right: e.Best.Person == truth}
}

// moment is the evidence after some samples, by the first network and by both.
type moment struct {
	samples     int
	first, both recognize.Evidence
}

// replay returns the moments of a visit at which anybody was at all alike.
func replay(v Visit, gallery *recognize.Gallery) (history []moment, err error) {
	var set setbuilder.Set
	judge := recognize.NewJudge(recognize.Rule{})
	for _, sample := range v.Samples {
		set.Add(sample)
		verdict, err := judge.Update(gallery, set.Samples())
		if err != nil {
			return nil, err
		}
		if e := verdict.Evidence; e.Best != nil {
			history = append(history, moment{set.Offered(), e, gallery.Second(e, v.secondVectors(sample))})
		}
	}
	return history, nil
}

// secondVectors returns those of the best samples up to the latest.
func (v Visit) secondVectors(latest face.Sample) (vectors []face.Vector) {
	taken := slices.DeleteFunc(slices.Clone(v.Second), func(s face.Sample) bool { return s.Time > latest.Time })
	slices.SortStableFunc(taken, func(a, b face.Sample) int { return cmp.Compare(b.Quality, a.Quality) })
	for _, s := range taken[:min(len(taken), recognize.SecondCrops)] {
		vectors = append(vectors, s.Vector)
	}
	return vectors
}
