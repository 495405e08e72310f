package store

import (
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
)

// theirOwn selects the sightings that have the name of the person ?1, or had it while they
// had a photo, and the nameless parts of the same visits.
const theirOwn = `WITH named AS (SELECT id, visit FROM sightings WHERE person = ?1 UNION SELECT id, visit FROM sightings WHERE decided = ?1
		UNION SELECT id, visit FROM sightings AS s WHERE formerly = ?1 AND ` + unclaimed + `)
	SELECT id FROM named UNION SELECT id FROM sightings AS s WHERE visit IN (SELECT visit FROM named) AND review = '' AND person IS NULL`

// unclaimed is true of a sighting s that is nobody else's, and that no decision says is not the person ?1.
const unclaimed = "s.person IS NULL AND decided IS NULL AND NOT EXISTS (SELECT 1 FROM refusals AS r WHERE r.sighting = s.id AND r.person = ?1)"

// OwnSightings returns the sightings that are known to be a person's, with no face compared.
func (s *Store) OwnSightings(person string) (ids []string, err error) {
	err = s.db.Select(&ids, "SELECT id FROM sightings WHERE id IN ("+theirOwn+") ORDER BY decided IS NULL, confidence DESC, quality DESC", person)
	return ids, err
}

// Suspect is a sighting with no name that may be some person's.
type Suspect struct {
	ID string
	// Opinion is who its own set says that it is, though a surer face has that name.
	Opinion string
	// Parted means that a user has said that it differs from a face with the name.
	Parted bool
}

// Suspects returns those of some sightings that may be a person's, with all whose opinion is that person.
func (s *Store) Suspects(person string, among []string) (suspects []Suspect, err error) {
	err = s.db.Select(&suspects, `SELECT id, ifnull(opinion, '') AS opinion,
		EXISTS (SELECT 1 FROM facts AS a JOIN decisions AS d ON d.id = a.decision JOIN facts AS b USING (decision) JOIN sightings AS other ON other.id = b.sighting
			WHERE a.sighting = s.id AND d.kind = 'differ' AND other.person = ?1 AND other.pinned_to IS NOT s.pinned_to) AS parted
		FROM sightings AS s WHERE (id IN (SELECT value FROM json_each(?2)) OR opinion = ?1) AND `+unclaimed+" ORDER BY id", person, list(among))
	return suspects, err
}

// Holdings counts what is stored of a person.
type Holdings struct {
	Photos int `json:"photos"`
	// Sightings are on cameras, and Tracks in files. Unnamed is how many of both do not show the name.
	Sightings int `json:"sightings"`
	Tracks    int `json:"tracks"`
	Unnamed   int `json:"unnamed"`
	Decisions int `json:"decisions"`
	// Clips are those that may show them, other people's too.
	Clips int `json:"clips"`
	// Records are of attendance.
	Records int `json:"records"`
}

// Holdings counts a person's own, with some sightings.
func (s *Store) Holdings(person string, sightings []string) (h Holdings, err error) {
	err = s.db.Get(&h, `SELECT count(camera) AS sightings, count(video) AS tracks, count(*) - count(person) AS unnamed,
		(SELECT count(*) FROM enrolled WHERE person = ?1) AS photos, (SELECT count(*) FROM records WHERE person = ?1) AS records,
		(SELECT count(*) FROM decisions WHERE person IN `+aliasesOf1+`) AS decisions,
		(SELECT count(DISTINCT c.id) FROM sightings AS s CROSS JOIN segments AS g CROSS JOIN sightings AS c
			WHERE s.id IN (SELECT value FROM json_each(?2)) AND `+shows+` AND `+makesClip+`) AS clips
		FROM sightings WHERE id IN (SELECT value FROM json_each(?2)) AND NOT expired`, person, list(sightings))
	return h, err
}

// Erase removes a person and all that was made from their face, with some more sightings that
// show it, from the files themselves. It leaves any of those that are another person's.
func (s *Store) Erase(person string, sightings []string) error {
	return s.purge(func(tx *sqlx.Tx) error {
		if err := eraseFace(tx, person, sightings); err != nil {
			return err
		}
		return removePerson(tx, person)
	})
}

// Withdraw ends a person's consent, and erases their face as [Store.Erase] does. Their PIN and their attendance stay.
func (s *Store) Withdraw(person string, sightings []string) error {
	return s.purge(func(tx *sqlx.Tx) error {
		if err := eraseFace(tx, person, sightings); err != nil {
			return err
		}
		_, err := tx.Exec("UPDATE consents SET withdrawn = ? WHERE person = ? AND withdrawn IS NULL", now(), person)
		return err
	})
}

// Deactivate stops somebody checking in, and erases their face as [Store.Erase] does. Their attendance stays.
func (s *Store) Deactivate(person string, sightings []string) error {
	return s.purge(func(tx *sqlx.Tx) error {
		if err := setActive(tx, person, false); err != nil {
			return err
		}
		return eraseFace(tx, person, sightings)
	})
}

// EraseStranger removes a stranger's sightings, and the decisions about them.
func (s *Store) EraseStranger(id int64) error {
	return s.purge(func(tx *sqlx.Tx) error {
		faces, err := strangerFaces(tx, id)
		if err != nil {
			return err
		}
		return eraseSightings(tx, IDsOf(faces))
	})
}

// purge erases at a user's wish: also from every process's memory, and from what killed processes left behind.
func (s *Store) purge(do func(*sqlx.Tx) error) error {
	err := s.erase(func(tx *sqlx.Tx) error {
		if err := do(tx); err != nil {
			return err
		}
		_, err := tx.Exec(countPurge)
		return err
	})
	if err == nil {
		_, _ = s.Sweep() // [Store.Sweep] is asked again by whoever reports the erasure
	}
	return err
}

func eraseFace(tx *sqlx.Tx, person string, more []string) error {
	if err := tx.Get(new(string), "SELECT id FROM people WHERE id = ?", person); err != nil {
		return found(err)
	}
	var ids []string
	if err := tx.Select(&ids, theirOwn+" UNION SELECT id FROM sightings WHERE id IN (SELECT value FROM json_each(?2)) AND person IS NULL AND decided IS NULL", person, list(more)); err != nil {
		return err
	}
	if err := execEach(tx, []any{person}, "DELETE FROM applications WHERE person = ?1", "DELETE FROM photos WHERE person = ?1"); err != nil {
		return err
	}
	if err := eraseSightings(tx, ids); err != nil {
		return err
	}
	return forgetDecisionsOn(tx, person)
}

func eraseSightings(tx *sqlx.Tx, ids []string) error {
	freed, err := rivalsOf(tx, ids)
	if err != nil {
		return err
	}
	if err := execEach(tx, []any{list(ids)},
		"DELETE FROM photos WHERE sighting IN (SELECT value FROM json_each(?1)) AND aside",
		"DELETE FROM sightings WHERE id IN (SELECT value FROM json_each(?1))"); err != nil {
		return err
	}
	if err := settleNames(tx, freed); err != nil {
		return err
	}
	return prune(tx)
}

// forgetDecisionsOn deletes all that ties any face to a person, so that no undo can give them one again.
func forgetDecisionsOn(tx *sqlx.Tx, person string) error {
	const theirs = "(person IN " + aliasesOf1 + " OR decision IN (SELECT id FROM decisions WHERE person IN " + aliasesOf1 + "))"
	var sightings, photos, named []string
	errSightings := tx.Select(&sightings, "SELECT DISTINCT sighting FROM facts WHERE sighting IS NOT NULL AND "+theirs, person)
	errPhotos := tx.Select(&photos, "SELECT DISTINCT photo FROM facts WHERE photo IS NOT NULL AND "+theirs, person)
	errNamed := tx.Select(&named, "SELECT id FROM sightings WHERE opinion = ?", person)
	if err := errors.Join(errSightings, errPhotos, errNamed); err != nil {
		return err
	}
	if err := execEach(tx, []any{person},
		"DELETE FROM facts WHERE "+theirs,
		"UPDATE photos SET origin = NULL WHERE origin IN "+aliasesOf1,
		"UPDATE sightings SET seen_as = NULL WHERE camera IS NOT NULL AND seen_as IN "+aliasesOf1,
		"UPDATE sightings SET opinion = NULL, closest = NULL, judged = 0 WHERE opinion = ?1 OR closest = ?1",
		"UPDATE sightings SET formerly = NULL WHERE formerly = ?1"); err != nil {
		return err
	}
	if _, _, err := applyFacts(tx, sightings, photos); err != nil {
		return err
	}
	if err := settleNames(tx, named); err != nil {
		return err
	}
	return prune(tx)
}

func removePerson(tx *sqlx.Tx, person string) error {
	err := execEach(tx, []any{person},
		"DELETE FROM pin_attempts WHERE badge_key = (SELECT badge_key FROM members WHERE person = ?1)",
		"DELETE FROM decisions WHERE id IN (SELECT decision FROM merges WHERE heir = ?1)",
		"DELETE FROM people WHERE id = ?1",
		dropAbsentMatches+" AND camera IS NOT NULL")
	if err != nil {
		return fmt.Errorf("erase a person: %w", err)
	}
	return nil
}
