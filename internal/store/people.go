package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"facelive/internal/base/names"
)

// Person is somebody enrolled. Two people may share a name, and one may have no photo.
type Person struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Photos int    `json:"photos"`
	// Tag tells apart those who share a name. It is the start of their id, and empty for everybody else.
	Tag string `json:"tag,omitempty"`
	// Namesake marks somebody with no id who is to be made even if another has the name.
	Namesake bool `json:"-"`
}

// tagColumn is for a query on people.
const tagColumn = "iif(EXISTS (SELECT 1 FROM people AS other WHERE other.name_key = people.name_key AND other.id != people.id), substr(people.id, 1, 4), '') AS tag"

const selectPeople = "SELECT id, name, (SELECT count(*) FROM enrolled WHERE person = people.id) AS photos, " + tagColumn + " FROM people "

// People returns everyone, in order of name.
func (s *Store) People() ([]Person, error) {
	people := []Person{}
	err := s.db.Select(&people, selectPeople+"ORDER BY rowid")
	names.Sort(people, func(p Person) string { return p.Name })
	return people, err
}

// Person returns the person with an id.
func (s *Store) Person(id string) (Person, error) {
	var p Person
	err := s.db.Get(&p, selectPeople+"WHERE id = ?", id)
	return p, found(err)
}

// Owner returns the person who has a photo.
func (s *Store) Owner(photo string) (Person, error) {
	var p Person
	err := s.db.Get(&p, selectPeople+"WHERE id = (SELECT person FROM enrolled WHERE enrolled.id = ?)", photo)
	return p, found(err)
}

// Find returns the person with an id or a name. Letter case counts only between
// names that differ in nothing else. For a name that nobody has, the error offers those that are like it.
func (s *Store) Find(nameOrID string) (Person, error) {
	p, err := find(s.db, nameOrID)
	if !errors.Is(err, ErrNotFound) {
		return p, err
	}
	var all []string
	_ = s.db.Select(&all, "SELECT DISTINCT name FROM people") // without them, the error only offers nothing
	matches := names.Matcher(nameOrID)
	if like := slices.DeleteFunc(all, func(name string) bool { return !matches(name) }); len(like) > 0 && len(like) <= 3 {
		names.Sort(like, func(name string) string { return name })
		err = fmt.Errorf("%w; did you mean %s?", err, strings.Join(like, " or "))
	}
	return p, err
}

// FindOrNew is like [Store.Find], but for a name that nobody has, it returns a person with no id.
func (s *Store) FindOrNew(nameOrID string) (Person, error) {
	p, err := find(s.db, nameOrID)
	if errors.Is(err, ErrNotFound) {
		p.Name, err = CleanName(nameOrID)
	}
	return p, err
}

// Subject is like [Store.FindOrNew], but with namesake, the person is a new one whoever has the name.
func (s *Store) Subject(nameOrID string, namesake bool) (Person, error) {
	if !namesake {
		return s.FindOrNew(nameOrID)
	}
	name, err := CleanName(nameOrID)
	return Person{Name: name, Namesake: true}, err
}

func find(q sqlx.Queryer, nameOrID string) (Person, error) {
	name, err := CleanName(nameOrID)
	if err != nil {
		return Person{}, err
	}
	var people []Person
	if err := sqlx.Select(q, &people, selectPeople+"WHERE id = ?1 OR name_key = ?1 ORDER BY rowid", nameKey(name)); err != nil {
		return Person{}, err
	}
	if exact := slices.DeleteFunc(slices.Clone(people), func(p Person) bool { return p.Name != name }); len(exact) > 0 {
		people = exact
	}
	switch len(people) {
	case 0:
		return Person{}, fmt.Errorf("%q was %w among the people enrolled", name, ErrNotFound)
	case 1:
		return people[0], nil
	}
	var ids, photos []string
	for _, p := range people {
		ids, photos = append(ids, p.ID), append(photos, strconv.Itoa(p.Photos))
	}
	return Person{}, NameError(fmt.Sprintf("%d people are called %q; give one of their ids: %s (the oldest first, with %s photos)",
		len(people), name, strings.Join(ids, ", "), strings.Join(photos, " and ")))
}

// AddPerson makes a person with no photo. Unless namesake is set, somebody who has that name is returned instead.
func (s *Store) AddPerson(name string, namesake bool) (Person, error) {
	return s.Enrol(Enrolment{Person: Person{Name: name, Namesake: namesake}})
}

// Enrolment is some photos on their way to a person.
type Enrolment struct {
	// Person is made if their id is empty. Unless they are a namesake, somebody who has got that name meanwhile is used instead.
	Person Person
	// Imported means that the person and the photos have their ids from an export. Whoever has that id already keeps their name.
	Imported bool
	// Asked means that the person themselves is being enrolled, which renews a consent that was withdrawn.
	Asked   bool
	Photos  []Photo
	Network string
}

// Enrol adds photos to a person, all or none, and returns that person.
func (s *Store) Enrol(e Enrolment) (Person, error) {
	p := e.Person
	err := s.transact(func(tx *sqlx.Tx) (err error) {
		switch {
		case e.Imported:
			err = addPerson(tx, p.ID, p.Name)
		case p.ID == "":
			p.ID, err = findOrAdd(tx, p.Name, p.Namesake)
		}
		if err != nil {
			return err
		}
		if err := enrol(tx, p.ID, e); err != nil {
			return err
		}
		p.Namesake = false
		return found(tx.Get(&p, selectPeople+"WHERE id = ?", p.ID))
	})
	return p, err
}

func enrol(tx *sqlx.Tx, person string, e Enrolment) error {
	if len(e.Photos) == 0 {
		return nil
	}
	m, err := member(tx, person)
	if err != nil {
		return err
	}
	if err := m.CheckConsent(e.Asked); err != nil {
		return err
	}
	// Another process may have enrolled the same file meanwhile.
	var known []string
	if err := tx.Select(&known, "SELECT DISTINCT digest FROM enrolled WHERE person = ?", person); err != nil {
		return err
	}
	fresh := slices.DeleteFunc(slices.Clone(e.Photos), func(photo Photo) bool { return !e.Imported && slices.Contains(known, photo.Digest) })
	return addPhotos(tx, person, e.Network, fresh)
}

func addPerson(tx *sqlx.Tx, id, name string) error {
	_, err := tx.Exec("INSERT OR IGNORE INTO people (id, name, name_key, created) VALUES (?, ?, ?, ?)", id, name, nameKey(name), now())
	return err
}

func findOrAdd(tx *sqlx.Tx, name string, namesake bool) (string, error) {
	name, err := CleanName(name)
	if err != nil {
		return "", err
	}
	if p, err := find(tx, name); !namesake && !errors.Is(err, ErrNotFound) {
		return p.ID, err
	}
	id := uuid.NewString()
	return id, addPerson(tx, id, name)
}

// Rename gives a person another name.
func (s *Store) Rename(id, name string) error {
	name, err := CleanName(name)
	if err != nil {
		return err
	}
	return changedOne(s.exec("UPDATE people SET name = ?, name_key = ? WHERE id = ?", name, nameKey(name), id))
}
