package people

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"facelive/face"
	"facelive/internal/base/spans"
	"facelive/internal/engine/enroll"
	"facelive/internal/store"
	"facelive/recognize"
)

// Correction is what a user says of a face, wherever they saw it.
type Correction struct {
	// Kind is [store.Named], [store.Confirmed], [store.Refused] or [store.Dismissed].
	Kind store.DecisionKind
	// It is about one Sighting or, if that is empty, all of a Stranger's.
	Sighting string
	Stranger int64
	// Crops are those of a face that is still in view, which may be newer than the sighting's.
	Crops []store.Photo
	// Person is who it is, and is made if they have no id. For a confirmation or a
	// refusal, it may be left empty for the name that the sighting has.
	Person store.Person
	// Force overrides an [enroll.Doubt], and Together a [SeenTogether].
	Force, Together bool

	many []string // sightings, in place of the one
}

// Mistake is a correction that does not fit its sighting.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// SeenTogether refuses to make one person of two faces that were in view at once. A
// user may overrule it, since a mirror or a screen can show somebody twice.
type SeenTogether string

func (e SeenTogether) Error() string { return string(e) + ": " + store.ErrSeenAtOnce.Error() }
func (e SeenTogether) Unwrap() error { return store.ErrSeenAtOnce }

// mostPhotos is how many of a stranger's sightings give a photo each.
const mostPhotos = 6

// Correct records a correction, so that the face has that name for good and later verdicts follow it.
func (r *Registry) Correct(ctx context.Context, c Correction) (store.Decision, error) {
	made, err := r.decide(ctx, func() (store.Decision, error) {
		ids, err := r.facesOf(c)
		if err != nil {
			return store.Decision{}, err
		}
		first, err := r.store.Sighting(ids[0])
		if err != nil {
			return store.Decision{}, err
		}
		if (c.Kind == store.Confirmed || c.Kind == store.Refused) && c.Person.ID == "" {
			switch {
			case first.Person != nil:
				c.Person = store.Person{ID: *first.Person, Name: *first.Name}
			case c.Kind == store.Refused && first.SeenAs != "": // another refusal may just have taken the name away
				c.Person = store.Person{ID: first.SeenAs}
			default:
				return store.Decision{}, Mistake("this sighting has no name to be right or wrong")
			}
		}
		d := store.Draft{Kind: c.Kind, Author: r.author, Person: c.Person, Network: r.library.Pack.Network()}
		switch c.Kind {
		case store.Named, store.Confirmed:
			err = r.draftName(ctx, &d, c, ids, first)
		case store.Refused:
			d.Facts = factsOn(ids, store.IsNot, c.Person.ID)
		case store.Dismissed:
			d.Person, d.Facts = store.Person{}, factsOn(ids, store.IsNobody, "")
			if !c.Force {
				err = r.checkHidesNobody(ctx, first)
			}
		default:
			err = Mistake(fmt.Sprintf("there is no correction %q; choose is, confirm, not or not_a_person", c.Kind))
		}
		if err != nil {
			return store.Decision{}, err
		}
		return r.store.Decide(d)
	})
	if err != nil || made.PhotosAdded == 0 || made.Person == nil {
		return made, err
	}
	return made, r.Log(store.DidEnrol, *made.Person)
}

// facesOf returns the sightings that a correction is about, the clearest first.
func (r *Registry) facesOf(c Correction) ([]string, error) {
	if len(c.many) > 0 {
		return c.many, nil
	}
	if c.Sighting != "" {
		return []string{c.Sighting}, nil
	}
	faces, err := r.store.StrangerFaces(c.Stranger)
	return store.IDsOf(faces), err
}

func factsOn(sightings []string, kind store.FactKind, person string) (facts []store.Fact) {
	for _, id := range sightings {
		facts = append(facts, store.Fact{Kind: kind, Sighting: id, Person: person})
	}
	return facts
}

func (r *Registry) draftName(ctx context.Context, d *store.Draft, c Correction, ids []string, first store.Sighting) error {
	if c.Person.ID == "" && c.Person.Name == "" {
		return Mistake("say who it is")
	}
	if !c.Together && c.Kind == store.Named {
		if err := r.checkNotBeside(ids, c.Person); err != nil {
			return err
		}
	}
	refusals, errRefusals := r.store.Refusals(d.Network)
	differing, errDiffering := r.store.DifferingFrom(ids, c.Person.ID)
	means, errMeans := r.meansOf(ctx, ids[:min(len(ids), mostPhotos)])
	if err := cmp.Or(errRefusals, errDiffering, errMeans); err != nil {
		return err
	}
	// A likeness to whomever it was taken for is the very mistake that is being put right.
	options := enroll.Options{Force: c.Force, Bulk: true}
	if first.Person != nil && *first.Person != c.Person.ID {
		options.MistakenFor, d.Facts = []string{*first.Person}, factsOn(ids[:1], store.IsNot, *first.Person)
	}
	for _, refusal := range refusals {
		if slices.Contains(ids, refusal.Sighting) {
			options.MistakenFor = append(options.MistakenFor, refusal.Person)
		}
	}
	enroller, err := enroll.New(ctx, r.library, options, r.progress)
	if err != nil {
		return err
	}
	d.Photos, err = r.photosFrom(enroller, c, ids)
	if err != nil {
		return err
	}
	overruled, err := r.overruled(enroller, c.Person.ID, means, ids)
	d.Facts = slices.Concat(d.Facts, factsOn(ids, store.Is, ""), factsOn(differing, store.IsNot, ""), overruled)
	return err
}

// photosFrom returns what is enrolled of some sightings: the crops of one, or the best of each of several.
func (r *Registry) photosFrom(enroller *enroll.Enroller, c Correction, ids []string) ([]store.Photo, error) {
	var offers []*enroll.Offer
	for _, id := range ids[:min(len(ids), mostPhotos)] {
		crops, err := r.store.Crops(id)
		if err != nil {
			return nil, err
		}
		if len(c.Crops) > 0 {
			crops = c.Crops
		}
		if len(ids) > 1 {
			crops = crops[:min(len(crops), 1)]
		}
		if len(crops) > 0 { // a blurred sighting has only a name to record
			offers = append(offers, enroller.OfferSighting(c.Person, id, crops))
		}
	}
	accepted, err := enroller.Vet(c.Person, offers)
	if err != nil || len(offers) == 0 || slices.ContainsFunc(offers, func(o *enroll.Offer) bool { return o.Err == nil }) {
		return accepted, err
	}
	_, isDoubt := errors.AsType[enroll.Doubt](offers[0].Err)
	if isDoubt && c.Kind == store.Confirmed { // the name is right even if the picture is too poor to learn from
		return nil, nil
	}
	return nil, offers[0].Err
}

// meansOf leaves out the sightings that this pack cannot describe.
func (r *Registry) meansOf(ctx context.Context, ids []string) (means []face.Vector, err error) {
	if err := r.library.DescribeSightings(ctx, ids, r.progress); err != nil {
		return nil, err
	}
	for _, id := range ids {
		samples, err := r.store.Samples(id, r.library.Pack.Network())
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		mean, _ := face.Mean(samples)
		means = append(means, mean)
	}
	return means, nil
}

// overruled returns the facts that keep earlier refusals from hiding faces which are now said to be a
// person's. Each of those refusals still holds for its own sighting.
func (r *Registry) overruled(enroller *enroll.Enroller, person string, means []face.Vector, except []string) (facts []store.Fact, err error) {
	refusals, err := r.store.Refusals(r.library.Pack.Network())
	if err != nil {
		return nil, err
	}
	for _, refusal := range refusals {
		if refusal.Person != "" && refusal.Person != person || slices.Contains(except, refusal.Sighting) {
			continue
		}
		hidden := func(mean face.Vector) bool {
			return mean.Dot(refusal.Mean) > r.library.Pack.Thresholds().Same && r.hides(refusal, enroller.Centre(person), mean)
		}
		if slices.ContainsFunc(means, hidden) {
			facts = append(facts, store.Fact{Kind: store.OnlyThisFace, Sighting: refusal.Sighting, Person: refusal.Person})
		}
	}
	return facts, nil
}

// hides asks the recogniser whether a refusal keeps a face from a person, who may have no centre.
func (r *Registry) hides(refusal store.Refusal, centre, mean face.Vector) bool {
	var people []recognize.Person
	if centre != nil {
		people = append(people, recognize.Person{ID: refusal.Person, Mean: centre})
	}
	alone := recognize.NewMeanGallery(people, r.library.Pack.Metric()).Refusing(map[string][]face.Vector{refusal.Person: {refusal.Mean}})
	rule := recognize.Rule{Method: recognize.Mean, Dismiss: r.library.Pack.Thresholds().Dismiss}
	v, _ := recognize.NewJudge(rule).Update(alone, []face.Sample{{Vector: mean, Quality: 1}}) // means cannot fail
	return v.Dismissed || refusal.Person != "" && v.Evidence.Best == nil
}

// checkHidesNobody doubts that an enrolled person's face is no person, since they would not be named or stored again.
func (r *Registry) checkHidesNobody(ctx context.Context, s store.Sighting) error {
	const consequence = "; faces much like it would be neither named nor stored"
	if s.Name != nil {
		return enroll.Doubt("this face has the name " + *s.Name + consequence)
	}
	means, errMeans := r.meansOf(ctx, []string{s.ID})
	people, errPeople := r.library.Centres(ctx, r.progress)
	refusals, errRefusals := r.store.Refusals(r.library.Pack.Network())
	if err := cmp.Or(errMeans, errPeople, errRefusals); err != nil || len(means) == 0 {
		return err
	}
	for _, p := range people {
		refused := func(refusal store.Refusal) bool { return refusal.Person == p.ID && r.hides(refusal, p.Mean, means[0]) }
		if r.library.Pack.ThresholdMetric().Cosine(means[0], p.Mean) > r.library.Pack.Thresholds().Same && !slices.ContainsFunc(refusals, refused) {
			return enroll.Doubt("this face is much like " + p.Name + consequence)
		}
	}
	return nil
}

// checkNotBeside refuses a name that a user has given to a face in view beside one of these.
func (r *Registry) checkNotBeside(ids []string, person store.Person) error {
	these, errThese := r.store.AppearancesWith(ids)
	named, errNamed := r.store.AppearancesOf(person.ID)
	named = slices.DeleteFunc(named, func(a store.Appearance) bool { return !a.Decided || slices.Contains(ids, a.ID) })
	if met := meetings(these, named); len(met) > 0 {
		return SeenTogether(fmt.Sprintf("in %s, this face is beside one that you named %s", met[0].Source, person.Name))
	}
	return cmp.Or(errThese, errNamed)
}

// meetings returns those of some appearances that were in view with one of some others. A picture meets nobody.
func meetings(these, others []store.Appearance) (met []store.Appearance) {
	all := slices.Concat(these, others)
	for i, j := range spans.Overlaps(all, store.Appearance.Span) {
		if min(i, j) < len(these) && max(i, j) >= len(these) && !all[i].Picture && !all[j].Picture {
			met = append(met, these[min(i, j)])
		}
	}
	return met
}
