package store

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"facelive/internal/base/names"
)

// Role says what an account may do.
type Role string

// The roles.
const (
	Administrator Role = "administrator"
	Viewer        Role = "viewer"
)

// AccountKind says how an account proves itself.
type AccountKind string

// The kinds of account.
const (
	User  AccountKind = "user"
	Token AccountKind = "token"
)

// IDs are stored as JSON, and nil as NULL.
type IDs []string

// Scan implements [database/sql.Scanner].
func (ids *IDs) Scan(value any) error {
	*ids = nil
	if value == nil {
		return nil
	}
	return json.Unmarshal(fmt.Appendf(nil, "%s", value), ids)
}

// Value implements [driver.Valuer].
func (ids IDs) Value() (driver.Value, error) {
	if ids == nil {
		return nil, nil
	}
	return list(ids), nil
}

// Account is a user or a named token.
type Account struct {
	ID   string      `json:"id"`
	Kind AccountKind `json:"-"`
	Name string      `json:"name"`
	Role Role        `json:"role"`
	// Cameras are those that a viewer may see. Nil means all.
	Cameras IDs    `json:"cameras"`
	Hash    string `json:"-"`
	Created Moment `json:"created"`
}

// The refusals of a change to the accounts.
var (
	ErrNameTaken         = errors.New("a user has that name already")
	ErrFirstUser         = errors.New("the first user must be an administrator")
	ErrLastAdministrator = errors.New("this is the last administrator; make another one first")
)

const selectAccounts = "SELECT id, kind, name, role, cameras, hash, created FROM accounts WHERE NOT removed AND "

// Accounts returns those of a kind, in order of name.
func (s *Store) Accounts(kind AccountKind) ([]Account, error) {
	accounts := []Account{}
	err := s.db.Select(&accounts, selectAccounts+"kind = ? ORDER BY rowid", kind)
	names.Sort(accounts, func(a Account) string { return a.Name })
	return accounts, err
}

// Account returns the one of a kind that has an id.
func (s *Store) Account(kind AccountKind, id string) (a Account, err error) {
	err = s.db.Get(&a, selectAccounts+"kind = ? AND id = ?", kind, id)
	return a, found(err)
}

// UserNamed takes no notice of letter case.
func (s *Store) UserNamed(name string) (a Account, err error) {
	name, _ = CleanName(name) // what is no name finds nobody
	err = s.db.Get(&a, selectAccounts+"kind = 'user' AND name_key = ?", nameKey(name))
	return a, found(err)
}

// TokenWith returns the named token that has a secret.
func (s *Store) TokenWith(secret string) (a Account, err error) {
	err = s.db.Get(&a, selectAccounts+"kind = 'token' AND hash = ?", hashed(secret))
	return a, found(err)
}

// HasUsers reports whether there is any.
func (s *Store) HasUsers() (has bool, err error) {
	err = s.db.Get(&has, "SELECT EXISTS (SELECT 1 FROM accounts WHERE kind = 'user' AND NOT removed)")
	return has, err
}

// AddToken stores a named token, and only the hash of its secret.
func (s *Store) AddToken(a Account, secret string) (Account, error) {
	a.Kind, a.Hash = Token, hashed(secret)
	return s.addAccount(a)
}

// AddUser stores a user, whose Hash is that of their password.
func (s *Store) AddUser(a Account) (Account, error) {
	a.Kind = User
	return s.addAccount(a)
}

func (s *Store) addAccount(a Account) (_ Account, err error) {
	a.ID, a.Created = uuid.NewString(), now()
	a.Name, err = CleanName(a.Name)
	if err != nil {
		return a, err
	}
	err = s.transact(func(tx *sqlx.Tx) error {
		var keys []string
		if err := tx.Select(&keys, "SELECT name_key FROM accounts WHERE kind = 'user' AND NOT removed"); err != nil {
			return err
		}
		switch {
		case a.Kind == User && slices.Contains(keys, nameKey(a.Name)):
			return ErrNameTaken
		case a.Kind == User && len(keys) == 0 && a.Role != Administrator:
			return ErrFirstUser
		}
		_, err := tx.Exec("INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)", a.ID, a.Kind, a.Name, nameKey(a.Name), a.Role, a.Cameras, a.Hash, a.Created)
		return err
	})
	return a, err
}

// SetRights stores an account's role and cameras.
func (s *Store) SetRights(a Account) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if a.Role != Administrator {
			if err := checkNotLastAdministrator(tx, a.ID); err != nil {
				return err
			}
		}
		return changedOne(tx.Exec("UPDATE accounts SET role = ?, cameras = ? WHERE id = ? AND NOT removed", a.Role, a.Cameras, a.ID))
	})
}

// SetPassword stores the hash of a user's new one, and ends all their sessions but one, which may be empty.
func (s *Store) SetPassword(user, hash, keptSession string) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if _, err := tx.Exec("DELETE FROM sessions WHERE account = ? AND id != ?", user, keptSession); err != nil {
			return err
		}
		return changedOne(tx.Exec("UPDATE accounts SET hash = ? WHERE id = ? AND kind = 'user' AND NOT removed", hash, user))
	})
}

// RemoveAccount ends its sessions too. Unless forced, it refuses the last administrator.
func (s *Store) RemoveAccount(kind AccountKind, id string, force bool) error {
	return s.transact(func(tx *sqlx.Tx) error {
		if err := changedOne(tx.Exec("UPDATE accounts SET hash = '' WHERE id = ? AND kind = ? AND NOT removed", id, kind)); err != nil {
			return err
		}
		if !force {
			if err := checkNotLastAdministrator(tx, id); err != nil {
				return err
			}
		}
		return execEach(tx, []any{id}, "DELETE FROM sessions WHERE account = ?1", "UPDATE accounts SET removed = 1 WHERE id = ?1")
	})
}

func checkNotLastAdministrator(tx *sqlx.Tx, id string) error {
	var ids []string
	err := tx.Select(&ids, "SELECT id FROM accounts WHERE kind = 'user' AND role = ? AND NOT removed", Administrator)
	if slices.Equal(ids, []string{id}) {
		return ErrLastAdministrator
	}
	return err
}

// CameraIDs returns the ids of cameras that are given by name or by id, also of those that do not run. Nil stays nil.
func (s *Store) CameraIDs(cameras []string) (IDs, error) {
	ids := slices.Clone(cameras)
	for i, camera := range cameras {
		err := found(s.db.Get(&ids[i], "SELECT id FROM cameras WHERE ?1 IN (id, name) ORDER BY id != ?1", camera))
		if errors.Is(err, ErrNotFound) {
			return nil, NameError(fmt.Sprintf("there is no camera %q; add it first", camera))
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// CameraNames returns the names of the cameras with some ids.
func (s *Store) CameraNames(ids IDs) (names []string, err error) {
	err = s.db.Select(&names, "SELECT name FROM cameras WHERE id IN (SELECT value FROM json_each(?)) ORDER BY name", list(ids))
	return names, err
}

// SeenOn returns the ids of the people who have a sighting on one of the cameras with some ids.
func (s *Store) SeenOn(cameras IDs) (people []string, err error) {
	err = s.db.Select(&people, "SELECT DISTINCT person FROM sightings WHERE person IS NOT NULL AND NOT expired AND place IN (SELECT value FROM json_each(?))", list(cameras))
	return people, err
}
