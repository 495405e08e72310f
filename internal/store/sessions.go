package store

import (
	"crypto/rand"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
)

// Session is one browser's login.
type Session struct {
	ID      string `json:"id"`
	Account string `json:"account"`
	Browser string `json:"browser"`
	Address string `json:"address"`
	Created Moment `json:"created"`
	Used    Moment `json:"used"`
}

// SessionTime is how long a session lasts.
const SessionTime = 365 * 24 * time.Hour

const (
	mostSessions   = 50 // of one account
	selectSessions = "SELECT id, account, browser, address, created, used FROM sessions WHERE created > ? "
)

func oldestSession() Moment { return Moment{time.Now().Add(-SessionTime)} }

// AddSession returns the secret of a new session. It refuses an account that was removed or
// given another password since it was read, or a slow login could outlive a reset.
func (s *Store) AddSession(a Account, browser, address string) (secret string, err error) {
	secret = rand.Text()
	return secret, s.transact(func(tx *sqlx.Tx) error {
		_, err := tx.Exec(`DELETE FROM sessions WHERE created <= ?
			OR id IN (SELECT id FROM sessions WHERE account = ? ORDER BY used DESC LIMIT -1 OFFSET ?)`, oldestSession(), a.ID, mostSessions-1)
		if err != nil {
			return err
		}
		return changedOne(tx.Exec("INSERT INTO sessions SELECT ?1, id, ?2, ?3, ?4, ?5, ?5 FROM accounts WHERE id = ?6 AND hash = ?7 AND NOT removed",
			uuid.NewString(), hashed(secret), browser, address, now(), a.ID, a.Hash))
	})
}

// SessionWith returns the session that has a secret, and its account.
func (s *Store) SessionWith(secret string) (session Session, a Account, err error) {
	err = s.db.Get(&session, selectSessions+"AND hash = ?", oldestSession(), hashed(secret))
	if err == nil {
		err = s.db.Get(&a, selectAccounts+"id = ?", session.Account)
	}
	return session, a, found(err)
}

// Sessions returns all, the last used first.
func (s *Store) Sessions() ([]Session, error) {
	sessions := []Session{}
	err := s.db.Select(&sessions, selectSessions+"ORDER BY used DESC", oldestSession())
	return sessions, err
}

// UseSession notes that one is in use now.
func (s *Store) UseSession(id string) error {
	_, err := s.exec("UPDATE sessions SET used = ? WHERE id = ?", now(), id)
	return err
}

// EndSession makes its cookie worthless.
func (s *Store) EndSession(id string) error {
	return changedOne(s.exec("DELETE FROM sessions WHERE id = ?", id))
}
