package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
)

// Application is a self-enrolment that waits for approval.
type Application struct {
	ID string `json:"application"`
	// Person is set if they have an id and a PIN already.
	Person  *string `json:"person"`
	Name    string  `json:"name"`
	Badge   string  `json:"id"`
	PIN     string  `json:"-"` // a hash
	Created Moment  `json:"created"`
	Consent string  `json:"consent"`
}

const selectApplications = "SELECT id, person, name, badge, pin, created, consent FROM applications "

// ErrApplied means that an application with the same id waits already, or that somebody else has the id by now.
var ErrApplied = errors.New("somebody has applied with this id already")

// Apply stores an application, or returns [ErrApplied].
func (s *Store) Apply(a Application, photos []Photo) error {
	encoded, err := json.Marshal(photos)
	if err != nil {
		return err
	}
	return s.transact(func(tx *sqlx.Tx) error {
		holder, rival, err := claimants(tx, a)
		if err != nil {
			return err
		}
		if holder != "" || rival != "" {
			return ErrApplied
		}
		_, err = tx.Exec("INSERT INTO applications VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)", uuid.NewString(), a.Person, a.Name, a.Badge, a.PIN, now(), a.Consent, encoded)
		return err
	})
}

// claimants names the other member who has an application's id, and another applicant who asks for it. Either may be empty.
func claimants(q sqlx.Queryer, a Application) (holder, rival string, err error) {
	key := BadgeKey(a.Badge)
	err = found(sqlx.Get(q, &holder, "SELECT name FROM members JOIN people ON id = person WHERE badge_key = ? AND person IS NOT ?", key, a.Person))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return "", "", err
	}
	var others []Application
	err = sqlx.Select(q, &others, "SELECT name, badge FROM applications WHERE id != ?", a.ID)
	if i := slices.IndexFunc(others, func(other Application) bool { return BadgeKey(other.Badge) == key }); i >= 0 {
		rival = others[i].Name
	}
	return holder, rival, err
}

// EditApplication changes the name and the id that an applicant typed. Empty text leaves one as it is.
func (s *Store) EditApplication(id, name, badge string) error {
	return s.transact(func(tx *sqlx.Tx) error {
		var a Application
		if err := tx.Get(&a, selectApplications+"WHERE id = ?", id); err != nil {
			return found(err)
		}
		if a.Person != nil {
			return NameError(fmt.Sprintf("%s has proved their id by their PIN; change their name or id on their own page", a.Name))
		}
		before := BadgeKey(a.Badge)
		var errName, errBadge error
		a.Name, errName = CleanName(cmp.Or(name, a.Name))
		a.Badge, errBadge = CleanName(cmp.Or(badge, a.Badge))
		holder, rival, err := claimants(tx, a)
		switch {
		case errName != nil || err != nil:
			return cmp.Or(errName, err)
		case errBadge != nil:
			return NameError(fmt.Sprintf("an id is plain text, of 1 to %d characters", maxNameLength))
		case BadgeKey(a.Badge) == before:
		case holder != "":
			return NameError(fmt.Sprintf("%s has the id %q already", holder, a.Badge))
		case rival != "":
			return NameError(fmt.Sprintf("%s has applied with the id %q too", rival, a.Badge))
		}
		_, err = tx.Exec("UPDATE applications SET name = ?, badge = ? WHERE id = ?", a.Name, a.Badge, id)
		return err
	})
}

// Applications returns them all, oldest first.
func (s *Store) Applications() ([]Application, error) {
	all := []Application{}
	err := s.db.Select(&all, selectApplications+"ORDER BY rowid")
	return all, err
}

// Application returns one with its photos.
func (s *Store) Application(id string) (a Application, photos []Photo, err error) {
	var encoded []byte
	err = s.db.Get(&a, selectApplications+"WHERE id = ?", id)
	if err == nil {
		err = s.db.Get(&encoded, "SELECT photos FROM applications WHERE id = ?", id)
	}
	if err == nil {
		err = json.Unmarshal(encoded, &photos)
	}
	return a, photos, found(err)
}

// Approve enrols an applicant, with the consent that they gave, and returns their person's id.
func (s *Store) Approve(a Application, network string, photos []Photo) (string, error) {
	m := Member{Name: a.Name, Badge: a.Badge, PIN: a.PIN}
	err := s.transact(func(tx *sqlx.Tx) error {
		err := changedOne(tx.Exec("DELETE FROM applications WHERE id = ?", a.ID))
		if a.Person != nil {
			m.Person = *a.Person
		} else if err == nil {
			err = saveMember(tx, &m)
		}
		if err == nil {
			_, err = tx.Exec("INSERT INTO consents VALUES (?, ?, ?, 'self', NULL, NULL)", m.Person, a.Created, a.Consent)
		}
		if err != nil {
			return err
		}
		return addPhotos(tx, m.Person, network, photos)
	})
	return m.Person, err
}

// Reject erases an application.
func (s *Store) Reject(id string) error {
	return s.erase(func(tx *sqlx.Tx) error { return changedOne(tx.Exec("DELETE FROM applications WHERE id = ?", id)) })
}

// ExpireApplications erases those made before a time.
func (s *Store) ExpireApplications(before time.Time) error {
	err := changedOne(s.exec("DELETE FROM applications WHERE created < ?", Moment{before}))
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.emptyLog()
}
