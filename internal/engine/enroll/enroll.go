// Package enroll reads faces from files, judges which are fit for the gallery, and says why it
// refuses the rest. It stores nothing.
package enroll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/recognize"
)

// Options say how strict to be.
type Options struct {
	// Face picks one of several faces, from 1. Zero takes a face only if it stands out.
	Face int
	// Ask makes it so that no face stands out among several.
	Ask bool
	// Rotate turns each file.
	Rotate pipeline.Rotation
	// Force accepts faces that are poor, unlike the person, or like somebody else.
	Force bool
	// AllowTwins makes a likeness to somebody else a warning.
	AllowTwins bool
	// MistakenFor are people to whom a likeness is only a warning.
	MistakenFor []string
	// Namesake makes a new person even if somebody has that name.
	Namesake bool
	// Bulk means that nobody has asked the person, so a consent that was withdrawn stays so.
	Bulk bool
}

// Doubt is a refusal that [Options.Force] overrides.
type Doubt string

func (d Doubt) Error() string { return string(d) }

// Grounds are why a face is doubted.
type Grounds string

// The grounds.
const (
	Poor   Grounds = "poor"
	Unlike Grounds = "unlike" // the person's other photos
	Twin   Grounds = "twin"   // it is very like somebody else
)

// Doubted is a [Doubt] with what a user needs to settle it.
type Doubted struct {
	Doubt
	Grounds Grounds
	// Face is a JPEG picture, and Beside is the id of whom it is unlike, or very like.
	Face   []byte
	Beside string
}

func (d *Doubted) Unwrap() error { return d.Doubt }

// Offer is one file's faces on their way into the gallery.
type Offer struct {
	// Source names the file for the user.
	Source string
	Photos []store.Photo
	// Repeat is set if the person was enrolled from this file before.
	Repeat bool
	// Err says why the file was refused, and Note what else the user should know.
	Err  error
	Note string
}

func (o *Offer) usable() bool { return o.Err == nil && !o.Repeat }

func (o *Offer) centre() face.Vector {
	var photos []recognize.Photo
	for _, p := range o.Photos {
		photos = append(photos, recognize.Photo{p.Vectors.Mean()})
	}
	return recognize.Centre(photos)
}

func (o *Offer) unlike(person store.Person) error {
	return &Doubted{Doubt("unlike the other photos of " + person.Name), Unlike, o.Photos[0].Crop, person.ID}
}

// Enroller vets faces for a library. Its methods that read files are safe for
// concurrent use, but [Enroller.Vet] and [Enroller.Meet] are not.
type Enroller struct {
	library *gallery.Library
	options Options
	others  []recognize.Person
}

// New returns an enroller that knows who is enrolled now.
func New(ctx context.Context, library *gallery.Library, options Options, progress jobs.Progress) (*Enroller, error) {
	others, err := library.Centres(ctx, progress)
	return &Enroller{library, options, others}, err
}

// Options returns those that it was made with.
func (e *Enroller) Options() Options { return e.options }

// Centre returns a person's mean vector, or nil if they have no photo.
func (e *Enroller) Centre(person string) face.Vector {
	for _, p := range e.others {
		if p.ID == person {
			return p.Mean
		}
	}
	return nil
}

// Person returns who has a name or an id. For a new name, the id is empty.
func (e *Enroller) Person(nameOrID string) (store.Person, error) {
	return e.library.Store.Subject(nameOrID, e.options.Namesake)
}

// Vet checks the offers against the gallery and each other, records any refusal
// in them, and returns the photos of the rest.
func (e *Enroller) Vet(person store.Person, offers []*Offer) (accepted []store.Photo, err error) {
	known, err := e.library.Store.Vectors(person.ID, e.library.Pack.Network())
	if err != nil {
		return nil, err
	}
	member, err := e.library.Store.Member(person.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	order := typicalFirst(offers)
	for _, o := range order {
		// The file may have been enrolled since it was read.
		digest := o.Photos[0].Digest
		stored, err := e.library.Store.HasPhoto(person.ID, digest)
		if err != nil {
			return nil, err
		}
		o.Repeat = stored || slices.ContainsFunc(accepted, func(p store.Photo) bool { return p.Digest == digest })
		if o.Repeat {
			continue
		}
		o.Err = cmp.Or(member.CheckConsent(!e.options.Bulk), e.check(person, known, o))
		// If the typical photos were refused, a stray one must not become all that is known of the person.
		if o.Err == nil && !e.options.Force && len(known) == 0 && len(order) >= enoughToCompare && o.centre().Dot(order[0].centre()) < e.library.Pack.Thresholds().Unlike {
			o.Err = o.unlike(person)
		}
		if o.Err != nil {
			continue
		}
		for _, p := range o.Photos {
			accepted, known = append(accepted, p), append(known, p.Vectors)
		}
	}
	return accepted, nil
}

// Meet takes in a person's photos as they are stored now, so that later offers are checked against them.
func (e *Enroller) Meet(person store.Person) error {
	known, err := e.library.Store.Vectors(person.ID, e.library.Pack.Network())
	e.others = slices.DeleteFunc(e.others, func(p recognize.Person) bool { return p.ID == person.ID })
	if len(known) > 0 {
		e.others = append(e.others, recognize.Person{ID: person.ID, Name: person.Name, Mean: recognize.Centre(known)})
	}
	return err
}

// enoughToCompare is how many photos can show which of them is the stray one.
const enoughToCompare = 3

// typicalFirst orders the usable offers so that a stray photo among a new
// person's is judged by the others, and not they by it.
func typicalFirst(offers []*Offer) []*Offer {
	usable := slices.DeleteFunc(slices.Clone(offers), func(o *Offer) bool { return !o.usable() })
	if len(usable) < enoughToCompare {
		return usable
	}
	var all []recognize.Photo
	for _, o := range usable {
		all = append(all, recognize.Photo{o.centre()})
	}
	centre, likeness := recognize.Centre(all), map[*Offer]float64{}
	for i, o := range usable {
		likeness[o] = centre.Dot(all[i][0])
	}
	slices.SortStableFunc(usable, func(a, b *Offer) int { return cmp.Compare(likeness[b], likeness[a]) })
	return usable
}

// Check returns the refusal that [Enroller.Vet] would give an offer, and stores nothing.
func (e *Enroller) Check(person store.Person, o *Offer) error {
	known, err := e.library.Store.Vectors(person.ID, e.library.Pack.Network())
	if err != nil {
		return err
	}
	return e.check(person, known, o)
}

func (e *Enroller) check(person store.Person, known []recognize.Photo, o *Offer) error {
	if e.options.Force {
		return nil
	}
	centre, thresholds := o.centre(), e.library.Pack.Thresholds()
	own := -1.0
	for _, photo := range known {
		own = max(own, centre.Dot(photo.Mean()))
	}
	// Other people's means include their degraded copies, so this one must too.
	var offered []recognize.Photo
	for _, p := range o.Photos {
		offered = append(offered, p.Vectors)
	}
	mean := recognize.Centre(offered)
	metric := e.library.Pack.ThresholdMetric() // without it, many children would pass for twins
	var twin *recognize.Person
	closest := max(thresholds.Twin, own)
	for i, other := range e.others {
		if likeness := metric.Cosine(mean, other.Mean); other.ID != person.ID && likeness > closest {
			twin, closest = &e.others[i], likeness
		}
	}
	// A folder vouches for a photo more than a typed name does, which may be a namesake's.
	unlike := len(known) > 0 && own < thresholds.Different
	switch {
	case twin != nil && !e.options.AllowTwins && !slices.Contains(e.options.MistakenFor, twin.ID):
		return &Doubted{Doubt("very like someone else: " + twin.Name), Twin, o.Photos[0].Crop, twin.ID}
	case unlike && (own < thresholds.Unlike || !e.options.Bulk || !e.options.AllowTwins):
		return o.unlike(person)
	case twin != nil:
		o.Note = fmt.Sprintf("warning: very like someone else: %s", twin.Name)
	case unlike:
		o.Note = "warning: not much like the other photos of " + person.Name
	}
	return nil
}
