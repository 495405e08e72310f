package store

import (
	"time"

	"github.com/jmoiron/sqlx"
)

// Letter is a webhook that waits to be delivered.
type Letter struct {
	ID, Endpoint string
	Body         []byte
	Tries        int
}

// PostLetter puts a letter in the outbox, unless it is there or its person has been erased.
// It then drops the endpoint's oldest beyond so many, and returns how many those were.
func (s *Store) PostLetter(l Letter, person string, most int) (dropped int64, err error) {
	err = s.transact(func(tx *sqlx.Tx) error {
		if _, err := tx.Exec(`INSERT OR IGNORE INTO outbox SELECT ?1, ?2, nullif(?3, ''), ?4, 0, ?5, ?5
			WHERE ?3 = '' OR EXISTS (SELECT 1 FROM people WHERE id = ?3)`, l.Endpoint, l.ID, person, l.Body, now()); err != nil {
			return err
		}
		result, err := tx.Exec("DELETE FROM outbox WHERE rowid IN (SELECT rowid FROM outbox WHERE endpoint = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)", l.Endpoint, most)
		if err == nil {
			dropped, err = result.RowsAffected()
		}
		return err
	})
	return dropped, err
}

// DueLetter returns an endpoint's oldest letter that is not postponed.
func (s *Store) DueLetter(endpoint string) (l Letter, err error) {
	err = s.db.Get(&l, "SELECT id, endpoint, body, tries FROM outbox WHERE endpoint = ? AND due <= ? ORDER BY rowid LIMIT 1", endpoint, now())
	return l, found(err)
}

// PostponeLetter counts a failed try.
func (s *Store) PostponeLetter(l Letter, until time.Time) error {
	_, err := s.db.Exec("UPDATE outbox SET tries = tries + 1, due = ? WHERE endpoint = ? AND id = ?", Moment{until}, l.Endpoint, l.ID)
	return err
}

// DropLetter takes a letter out.
func (s *Store) DropLetter(l Letter) error {
	_, err := s.db.Exec("DELETE FROM outbox WHERE endpoint = ? AND id = ?", l.Endpoint, l.ID)
	return err
}

// ExpireLetters drops those from before a time, and returns how many they were.
func (s *Store) ExpireLetters(before time.Time) (int64, error) {
	result, err := s.db.Exec("DELETE FROM outbox WHERE created < ?", Moment{before})
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Letters returns how many wait.
func (s *Store) Letters() (n int, err error) {
	err = s.db.Get(&n, "SELECT count(*) FROM outbox")
	return n, err
}

// RecordNews is a record as it stood when it was made or corrected.
type RecordNews struct {
	Record
	Number int64
	Made   Moment
}

// RecordNews returns what has not been passed on yet, oldest first.
func (s *Store) RecordNews() (news []RecordNews, err error) {
	err = s.db.Select(&news, `SELECT number, made, corrected, n.kind, n.time, records.id, records.person, via, name, ifnull(badge, '') AS badge, ifnull(team, '') AS "group"
		FROM record_news AS n JOIN records ON records.id = record JOIN people ON people.id = records.person
		LEFT JOIN members ON members.person = records.person ORDER BY number`)
	return news, err
}

// DropRecordNews drops the news up to a number.
func (s *Store) DropRecordNews(upTo int64) error {
	_, err := s.db.Exec("DELETE FROM record_news WHERE number <= ?", upTo)
	return err
}
