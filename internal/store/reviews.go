package store

import (
	"github.com/jmoiron/sqlx"

	"facelive/face"
	"facelive/recognize"
)

// Review is what a user has said of a sighting.
type Review string

// The reviews.
const (
	Correct       Review = "correct"
	SomeoneElse   Review = "someone_else"
	NotThisPerson Review = "not_this_person"
	NotAPerson    Review = "not_a_person"
)

// SightingDigest is the digest of the photos that were enrolled from a sighting, or from an indexed track.
func SightingDigest(id string) string { return "sighting:" + id }

// SetReview records who a sighting really shows, if anybody, and undoes what an
// earlier review had it teach. Whoever it was wrongly named as refuses that face from now on.
func (s *Store) SetReview(id string, review Review, person *string) error {
	status := recognize.Unknown
	if person != nil {
		status = recognize.Known
	}
	return s.erase(func(tx *sqlx.Tx) error {
		for _, statement := range []string{
			"DELETE FROM photos WHERE digest = :digest AND person IS NOT :person",
			"DELETE FROM refusals WHERE sighting = :id AND (person IS NULL OR person IS :person)",
			"INSERT INTO refusals SELECT id, person, pack, mean FROM sightings WHERE id = :id AND person IS NOT NULL AND person IS NOT :person",
			"INSERT INTO refusals SELECT id, NULL, pack, mean FROM sightings WHERE id = :id AND :review = 'not_a_person'",
			"UPDATE sightings SET review = :review, person = :person, status = :status, stranger = NULL WHERE id = :id",
			"UPDATE state SET revision = revision + 1",
		} {
			values := map[string]any{"id": id, "digest": SightingDigest(id), "review": review, "person": person, "status": status}
			if _, err := tx.NamedExec(statement, values); err != nil {
				return err
			}
		}
		return nil
	})
}

// Refusals returns, for one pack, the faces that are not each person. Those that
// are not anybody are under the empty id.
func (s *Store) Refusals(pack string) (map[string][]face.Vector, error) {
	var rows []struct {
		Person string
		Mean   []byte
	}
	if err := s.db.Select(&rows, "SELECT coalesce(person, '') AS person, mean FROM refusals WHERE pack = ?", pack); err != nil {
		return nil, err
	}
	refusals := map[string][]face.Vector{}
	for _, row := range rows {
		mean, err := face.Unpack(row.Mean)
		if err != nil {
			return nil, err
		}
		refusals[row.Person] = append(refusals[row.Person], mean)
	}
	return refusals, nil
}
