package store

import "github.com/jmoiron/sqlx"

// Consent is a person's agreement that their face is kept.
type Consent struct {
	Given Moment `json:"given"`
	Text  string `json:"text"`
	// Source is self, roster or administrator.
	Source    string  `json:"source"`
	Withdrawn *Moment `json:"withdrawn"`
}

// Consents returns a person's, oldest first.
func (s *Store) Consents(person string) ([]Consent, error) {
	consents := []Consent{}
	err := s.db.Select(&consents, "SELECT given, text, source, withdrawn FROM consents WHERE person = ? ORDER BY given, rowid", person)
	return consents, err
}

// CreditRoster marks the consents recorded since a time as having come by a roster.
func (s *Store) CreditRoster(person string, since Moment) error {
	_, err := s.db.Exec("UPDATE consents SET source = 'roster' WHERE person = ? AND given >= ? AND source = 'administrator'", person, since)
	return err
}

// Withdraw ends a person's consent and erases their face. Their PIN and their attendance stay.
func (s *Store) Withdraw(person string) error {
	return s.erase(func(tx *sqlx.Tx) error {
		if err := eraseFace(tx, person); err != nil {
			return err
		}
		_, err := tx.Exec("UPDATE consents SET withdrawn = ? WHERE person = ? AND withdrawn IS NULL", now(), person)
		return err
	})
}

// eraseFace removes all that was made from a person's face.
func eraseFace(tx *sqlx.Tx, person string) error {
	// It is also in what others refuse, and in the nameless parts of their visits.
	if _, err := tx.Exec(`DELETE FROM refusals WHERE sighting IN (SELECT id FROM sightings WHERE person = ?1 UNION ALL SELECT id FROM tracks WHERE person = ?1)
		OR ?2 || sighting IN (SELECT digest FROM photos WHERE person = ?1)`, person, SightingDigest("")); err != nil {
		return err
	}
	if _, err := tx.Exec("DELETE FROM sightings WHERE person IS NULL AND review = '' AND visit IN (SELECT visit FROM sightings WHERE person = ?)", person); err != nil {
		return err
	}
	for _, table := range []string{"sightings", "tracks", "refusals", "applications", "photos"} {
		if _, err := tx.Exec("DELETE FROM "+table+" WHERE person = ?", person); err != nil {
			return err
		}
	}
	return nil
}
