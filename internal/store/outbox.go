package store

import (
	"time"

	"github.com/jmoiron/sqlx"
)

// Webhook is one that waits to be delivered, or an alert that does.
type Webhook struct {
	ID, Endpoint string
	Body         []byte
	Tries        int
	// Sighting, if it is set, takes this with it when it goes. Person is read, and is given apart when it is queued.
	Sighting, Person string
}

// QueueWebhook puts a webhook in the outbox, unless it is there or its person or its sighting has been erased.
// It then drops the endpoint's oldest beyond so many, and returns how many those were.
func (s *Store) QueueWebhook(w Webhook, person string, most int) (dropped int64, err error) {
	err = s.transact(func(tx *sqlx.Tx) error {
		if _, err := tx.Exec(`INSERT OR IGNORE INTO outbox SELECT ?1, ?2, nullif(?3, ''), ?4, 0, ?5, ?5, nullif(?6, '')
			WHERE (?3 = '' OR EXISTS (SELECT 1 FROM people WHERE id = ?3)) AND (?6 = '' OR EXISTS (SELECT 1 FROM sightings WHERE id = ?6))`,
			w.Endpoint, w.ID, person, w.Body, now(), w.Sighting); err != nil {
			return err
		}
		result, err := tx.Exec("DELETE FROM outbox WHERE rowid IN (SELECT rowid FROM outbox WHERE endpoint = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)", w.Endpoint, most)
		if err == nil {
			dropped, err = result.RowsAffected()
		}
		return err
	})
	return dropped, err
}

// DueWebhook returns an endpoint's oldest webhook that is not postponed.
func (s *Store) DueWebhook(endpoint string) (w Webhook, err error) {
	err = s.db.Get(&w, `SELECT id, endpoint, body, tries, ifnull(sighting, '') AS sighting, ifnull(person, '') AS person
		FROM outbox WHERE endpoint = ? AND due <= ? ORDER BY rowid LIMIT 1`, endpoint, now())
	return w, found(err)
}

// PostponeWebhook counts a failed try.
func (s *Store) PostponeWebhook(w Webhook, until time.Time) error {
	_, err := s.exec("UPDATE outbox SET tries = tries + 1, due = ? WHERE endpoint = ? AND id = ?", Moment{until}, w.Endpoint, w.ID)
	return err
}

// DropWebhook takes a webhook out.
func (s *Store) DropWebhook(w Webhook) error {
	_, err := s.exec("DELETE FROM outbox WHERE endpoint = ? AND id = ?", w.Endpoint, w.ID)
	return err
}

// ExpireWebhooks drops those from before a time, and returns how many they were.
func (s *Store) ExpireWebhooks(before time.Time) (int64, error) {
	result, err := s.exec("DELETE FROM outbox WHERE created < ?", Moment{before})
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// WaitingWebhooks returns how many wait.
func (s *Store) WaitingWebhooks() (n int, err error) {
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
	_, err := s.exec("DELETE FROM record_news WHERE number <= ?", upTo)
	return err
}
