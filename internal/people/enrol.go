package people

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"facelive/face"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

// EnrolFile adds the face in a photo or a video to a person, who is made if they have no id. The
// offer says whether it was refused, and nobody is made then.
func (r *Registry) EnrolFile(ctx context.Context, person store.Person, path string, options enroll.Options) (store.Person, *enroll.Offer, error) {
	var offer *enroll.Offer
	err := r.read(ctx, func() error {
		enroller, err := enroll.New(ctx, r.library, options, r.progress)
		if err == nil {
			offer = enroller.Read(ctx, person, path)
		}
		return err
	})
	if err != nil {
		return person, nil, err
	}
	person, _, err = r.enrol(ctx, person, options, func(*enroll.Enroller) []*enroll.Offer { return []*enroll.Offer{offer} })
	return person, offer, err
}

// FacesIn returns the faces in a photo or a video, for [Registry.EnrolFaces].
func (r *Registry) FacesIn(ctx context.Context, path string) (found enroll.Found, err error) {
	err = r.read(ctx, func() error {
		found, err = enroll.Find(ctx, r.library, path)
		return err
	})
	return found, err
}

// read waits for a turn at decoding a file. A long video holds up no change.
func (r *Registry) read(ctx context.Context, decode func() error) error {
	if err := r.reading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.reading.Release(1)
	return decode()
}

// Face is one that is cut out already, with its best crop first. The digest stands for its file.
type Face struct {
	Digest string
	Crops  []pipeline.Crop
}

// EnrolFaces is like [Registry.EnrolFile], with an offer for each face. They are judged together, so their order does not matter.
func (r *Registry) EnrolFaces(ctx context.Context, person store.Person, faces []Face, options enroll.Options) (store.Person, []*enroll.Offer, error) {
	return r.enrol(ctx, person, options, func(e *enroll.Enroller) (offers []*enroll.Offer) {
		for _, f := range faces {
			offers = append(offers, e.Offer(person, f.Digest, f.Crops))
		}
		return offers
	})
}

// EnrolCrop is like [Registry.EnrolFaces], for one picture.
func (r *Registry) EnrolCrop(ctx context.Context, person store.Person, digest string, crop pipeline.Crop, options enroll.Options) (store.Person, *enroll.Offer, error) {
	person, offers, err := r.EnrolFaces(ctx, person, []Face{{digest, []pipeline.Crop{crop}}}, options)
	if len(offers) == 0 {
		return person, nil, err
	}
	return person, offers[0], err
}

func (r *Registry) enrol(ctx context.Context, person store.Person, options enroll.Options, offer func(*enroll.Enroller) []*enroll.Offer) (_ store.Person, offers []*enroll.Offer, err error) {
	err = r.change(ctx, func() error {
		enroller, err := enroll.New(ctx, r.library, options, r.progress)
		if err != nil {
			return err
		}
		offers = offer(enroller)
		person, err = r.commit(enroller, person, offers)
		return err
	})
	return person, offers, err
}

// EnrolAll enrols many people's files, and reports each person in order.
func (r *Registry) EnrolAll(ctx context.Context, all []enroll.Job, options enroll.Options, report func(enroll.Outcome)) error {
	return r.change(ctx, func() error {
		enroller, err := enroll.New(ctx, r.library, options, r.progress)
		if err != nil {
			return err
		}
		return enroller.Run(ctx, all, r.progress, func(outcome enroll.Outcome) {
			if outcome.Err == nil {
				outcome.Person, outcome.Err = r.commit(enroller, outcome.Person, outcome.Offers)
			}
			report(outcome)
		})
	})
}

// commit stores at once the offers that pass, and returns the person as they then are.
func (r *Registry) commit(enroller *enroll.Enroller, person store.Person, offers []*enroll.Offer) (store.Person, error) {
	accepted, err := enroller.Vet(person, offers)
	if err != nil || len(accepted) == 0 {
		return person, err
	}
	var means []face.Vector
	for i, p := range accepted {
		accepted[i].ID, means = uuid.NewString(), append(means, p.Vectors.Mean())
	}
	overruled, err := r.overruled(enroller, person.ID, means, nil)
	if err != nil {
		return person, err
	}
	options := enroller.Options()
	person.Namesake = person.Namesake || options.Namesake
	person, err = r.store.Enrol(store.Enrolment{Person: person, Asked: !options.Bulk, Photos: accepted, Network: r.library.Pack.Network()})
	if err != nil {
		return person, err
	}
	for _, o := range offers {
		if d, ok := errors.AsType[*enroll.Doubted](o.Err); ok && d.Grounds == enroll.Unlike {
			d.Beside = person.ID // a new person had none when it was doubted
		}
	}
	if len(overruled) > 0 { // enrolling a face says who it is, and is the later word
		facts := append(overruled, store.Fact{Kind: store.Is, Photo: accepted[0].ID})
		if _, err := r.store.Decide(store.Draft{Kind: store.Named, Author: r.author, Person: person, Facts: facts}); err != nil {
			return person, err
		}
	}
	return person, errors.Join(enroller.Meet(person), r.Log(store.DidEnrol, person.ID))
}

// Import stores a person and photos that have their ids from an export, and this pack's vectors.
// It publishes nothing, since many follow. Somebody who has been merged since stays merged.
func (r *Registry) Import(person store.Person, photos []store.Photo) (_ store.Person, err error) {
	person.ID, err = r.store.Heir(person.ID)
	if err != nil {
		return person, err
	}
	person, err = r.store.Enrol(store.Enrolment{Person: person, Imported: true, Photos: photos, Network: r.library.Pack.Network()})
	if len(photos) == 0 {
		return person, err
	}
	return person, r.logged(err, store.DidEnrol, person.ID)
}

// Approve enrols somebody who applied at a kiosk, and returns their id. Unless forced, it
// refuses a face that is very like somebody else's.
func (r *Registry) Approve(ctx context.Context, application string, force bool) (person string, err error) {
	err = r.change(ctx, func() error {
		a, photos, err := r.store.Application(application)
		if err != nil {
			return err
		}
		for i := range photos {
			photos[i].Digest = "application:" + application
			photos[i].Vectors, err = gallery.Describe(r.library.Pack, photos[i])
			if err != nil {
				return err
			}
		}
		enroller, err := enroll.New(ctx, r.library, enroll.Options{Force: force}, r.progress)
		if err != nil {
			return err
		}
		whom := store.Person{Name: a.Name}
		if a.Person != nil {
			whom.ID = *a.Person
		}
		if err := enroller.Check(whom, &enroll.Offer{Photos: photos}); err != nil {
			return err
		}
		person, err = r.store.Approve(a, r.library.Pack.Network(), photos)
		return err
	})
	return person, r.logged(err, store.DidEnrol, person)
}

// Reject erases an application.
func (r *Registry) Reject(application string) error {
	return r.logged(r.store.Reject(application), store.DidReject, application)
}
