package store

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"facelive/internal/base/names"
)

// Member is a person as a kiosk knows them.
type Member struct {
	Person string `json:"person"`
	Name   string `json:"name"`
	// Tag is as in [Person].
	Tag string `json:"tag,omitempty"`
	// Badge is the id that they type.
	Badge string `json:"id"`
	Group string `json:"group"`
	// PIN is a hash, or empty.
	PIN    string `json:"-"`
	Active bool   `json:"active"`
	// Withdrawn means that their latest consent has been.
	Withdrawn bool `json:"withdrawn"`
}

const selectMembers = `SELECT id AS person, name, ` + tagColumn + `, ifnull(badge, '') AS badge, ifnull(team, '') AS "group", ifnull(pin, '') AS pin,
	ifnull(active, 1) AS active, ifnull((SELECT min(withdrawn IS NOT NULL) FROM consents WHERE person = id), 0) AS withdrawn
	FROM people LEFT JOIN members ON person = id `

// BadgeKey is the same for two ids that differ only in letter case or spacing.
func BadgeKey(badge string) string { return nameKey(strings.Join(strings.Fields(badge), " ")) }

// NameKey is the same for two clean names that differ only in letter case.
func NameKey(name string) string { return nameKey(name) }

// Members returns everyone, in order of name.
func (s *Store) Members() ([]Member, error) {
	members := []Member{}
	err := s.db.Select(&members, selectMembers+"ORDER BY people.rowid")
	names.Sort(members, func(m Member) string { return m.Name })
	return members, err
}

// Member returns the member who is a person.
func (s *Store) Member(person string) (Member, error) { return member(s.db, person) }

// MemberWith returns the member who types this id.
func (s *Store) MemberWith(badge string) (m Member, err error) {
	err = s.db.Get(&m, selectMembers+"WHERE badge_key = ?", BadgeKey(badge))
	return m, found(err)
}

// SaveMembers stores names, ids, groups and PINs, all or none. It makes those who
// have no Person, and fills that in.
func (s *Store) SaveMembers(members ...*Member) error {
	return s.transact(func(tx *sqlx.Tx) error {
		for _, m := range members {
			if err := saveMember(tx, m); err != nil {
				return err
			}
		}
		return nil
	})
}

// ReviseMembers saves, like [Store.SaveMembers], those that revise returns for everyone as they are at that moment.
func (s *Store) ReviseMembers(revise func([]Member) ([]*Member, error)) error {
	return s.transact(func(tx *sqlx.Tx) error {
		var all []Member
		if err := tx.Select(&all, selectMembers); err != nil {
			return err
		}
		revised, err := revise(all)
		for i := 0; i < len(revised) && err == nil; i++ {
			err = saveMember(tx, revised[i])
		}
		return err
	})
}

func saveMember(tx *sqlx.Tx, m *Member) (err error) {
	m.Name, err = CleanName(m.Name)
	if err != nil {
		return err
	}
	if m.Person == "" {
		m.Person, err = findOrAdd(tx, m.Name, true)
	} else {
		_, err = tx.Exec("UPDATE people SET name = ?1, name_key = ?2 WHERE id = ?3 AND name != ?1", m.Name, nameKey(m.Name), m.Person)
	}
	if err != nil {
		return err
	}
	var holder string
	err = found(tx.Get(&holder, "SELECT name FROM members JOIN people ON id = person WHERE badge_key = ? AND person != ?", BadgeKey(m.Badge), m.Person))
	if err == nil {
		return NameError(fmt.Sprintf("%s has the id %q already", holder, m.Badge))
	}
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	_, err = tx.Exec(`INSERT INTO members (person, badge, badge_key, pin, team) VALUES (?1, ?2, nullif(?3, ''), ?4, ?5)
		ON CONFLICT (person) DO UPDATE SET badge = ?2, badge_key = nullif(?3, ''), pin = ?4, team = ?5`, m.Person, m.Badge, BadgeKey(m.Badge), m.PIN, m.Group)
	return err
}

// Activate lets somebody who was deactivated check in again.
func (s *Store) Activate(person string) error {
	return s.transact(func(tx *sqlx.Tx) error { return setActive(tx, person, true) })
}

func setActive(tx *sqlx.Tx, person string, active bool) error {
	return changedOne(tx.Exec(`INSERT INTO members (person, active) SELECT id, ?2 FROM people WHERE id = ?1
		ON CONFLICT (person) DO UPDATE SET active = ?2`, person, active))
}

// Attempt counts a try at a PIN before it is checked, so that tries side by side
// all count. It refuses, and counts nothing, if the id or the screen has had so many since a time.
func (s *Store) Attempt(badge, screen string, since time.Time, forBadge, forScreen int) (allowed bool, err error) {
	err = s.transact(func(tx *sqlx.Tx) error {
		if _, err := tx.Exec("DELETE FROM pin_attempts WHERE time < ?", Moment{since}); err != nil {
			return err
		}
		return changedOne(tx.Exec(`INSERT INTO pin_attempts SELECT ?1, ?2, ?3
			WHERE (SELECT count(*) FROM pin_attempts WHERE badge_key = ?1) < ?4 AND (SELECT count(*) FROM pin_attempts WHERE screen = ?2) < ?5`,
			BadgeKey(badge), screen, now(), forBadge, forScreen))
	})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// ForgetAttempts is for after the right PIN.
func (s *Store) ForgetAttempts(badge string) error {
	_, err := s.exec("DELETE FROM pin_attempts WHERE badge_key = ?", BadgeKey(badge))
	return err
}
