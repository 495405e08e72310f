package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
)

// Person is somebody enrolled. Two people may share a name, and one may have no photo.
type Person struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Photos int    `json:"photos"`
}

const selectPeople = "SELECT id, name, (SELECT count(*) FROM photos WHERE person = people.id) AS photos FROM people "

// People returns everyone, in order of name.
func (s *Store) People() ([]Person, error) {
	people := []Person{}
	err := s.db.Select(&people, selectPeople+"ORDER BY name_key, rowid")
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
	err := s.db.Get(&p, selectPeople+"WHERE id = (SELECT person FROM photos WHERE photos.id = ?)", photo)
	return p, found(err)
}

// Find returns the person with an id or a name. Letter case counts only between
// names that differ in nothing else.
func (s *Store) Find(nameOrID string) (Person, error) { return find(s.db, nameOrID) }

// FindOrNew is like [Store.Find], but for a name that nobody has, it returns a person with no id.
func (s *Store) FindOrNew(nameOrID string) (Person, error) {
	p, err := s.Find(nameOrID)
	if errors.Is(err, ErrNotFound) {
		p.Name, err = CleanName(nameOrID)
	}
	return p, err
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
	var ids []string
	for _, p := range people {
		ids = append(ids, p.ID)
	}
	return Person{}, NameError(fmt.Sprintf("%d people are called %q; give one of their ids: %s", len(people), name, strings.Join(ids, ", ")))
}

// Enrol adds photos to a person, all or none, and returns that person. If the id
// is empty it first makes the person; unless namesake is set, somebody who has
// got that name meanwhile is used instead.
func (s *Store) Enrol(p Person, namesake bool, photos []Photo) (Person, error) {
	err := s.transact(func(tx *sqlx.Tx) (err error) {
		if p.ID == "" {
			if p.ID, err = findOrAdd(tx, p.Name, namesake); err != nil {
				return err
			}
		}
		if err := tx.Get(&p, selectPeople+"WHERE id = ?", p.ID); err != nil {
			return found(err)
		}
		// Another process may have enrolled the same file meanwhile.
		var known []string
		if err := tx.Select(&known, "SELECT DISTINCT digest FROM photos WHERE person = ?", p.ID); err != nil {
			return err
		}
		fresh := slices.DeleteFunc(slices.Clone(photos), func(photo Photo) bool { return slices.Contains(known, photo.Digest) })
		p.Photos += len(fresh)
		return addPhotos(tx, p.ID, "", fresh)
	})
	return p, err
}

// Adopt is like [Store.Enrol], for a person and photos that have their ids from an
// export, and vectors from a pack. Whoever has that id already keeps their name.
func (s *Store) Adopt(p Person, pack string, photos []Photo) (Person, error) {
	err := s.transact(func(tx *sqlx.Tx) error {
		if err := addPerson(tx, p.ID, p.Name); err != nil {
			return err
		}
		if err := addPhotos(tx, p.ID, pack, photos); err != nil {
			return err
		}
		return tx.Get(&p, selectPeople+"WHERE id = ?", p.ID)
	})
	return p, err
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
	return changedOne(s.db.Exec("UPDATE people SET name = ?, name_key = ? WHERE id = ?", name, nameKey(name), id))
}

// ErrSamePerson is returned for a merge of somebody with themselves.
var ErrSamePerson = errors.New("those are the same person already")

// Merge gives all that one person has to another, and removes the first.
func (s *Store) Merge(from, into string) error {
	if from == into {
		return ErrSamePerson
	}
	return s.erase(func(tx *sqlx.Tx) error {
		if err := changedOne(tx.Exec("UPDATE people SET edition = edition + 1 WHERE id = ?", into)); err != nil {
			return err
		}
		// Either may have been refused for being the other, so neither's refusals hold.
		if _, err := tx.Exec("DELETE FROM refusals WHERE person IN (?, ?)", from, into); err != nil {
			return err
		}
		// Both may have been enrolled from one file.
		if _, err := tx.Exec(`DELETE FROM photos AS p WHERE person = ?1
			AND EXISTS (SELECT 1 FROM photos WHERE person = ?2 AND digest = p.digest AND crop = p.crop)`, from, into); err != nil {
			return err
		}
		if err := mergeMembers(tx, from, into); err != nil {
			return err
		}
		for _, table := range []string{"consents", "records", "applications", "photos", "sightings", "tracks", "outbox"} {
			if _, err := tx.Exec("UPDATE "+table+" SET person = ? WHERE person = ?", into, from); err != nil {
				return err
			}
		}
		if _, err := tx.Exec("UPDATE tracks SET opinion = ?2, judged = 0 WHERE opinion IN (?1, ?2)", from, into); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE sightings SET evidence = replace(evidence, ?1, ?2) WHERE instr(evidence, ?1)", from, into); err != nil {
			return err
		}
		return changedOne(tx.Exec("DELETE FROM people WHERE id = ?", from))
	})
}

// Erase removes a person, and all that was made from their face, from the files themselves.
func (s *Store) Erase(id string) error {
	return s.erase(func(tx *sqlx.Tx) error {
		if err := eraseFace(tx, id); err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM pin_attempts WHERE badge_key = (SELECT badge_key FROM members WHERE person = ?)", id); err != nil {
			return err
		}
		return changedOne(tx.Exec("DELETE FROM people WHERE id = ?", id))
	})
}
