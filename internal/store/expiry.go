package store

import (
	"errors"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"
)

// ExpireSightings removes the cameras' sightings that ended before a time: one for people
// with a name, and one for all others.
func (s *Store) ExpireSightings(named, strangers time.Time) error {
	var ids []string
	err := s.db.Select(&ids, "SELECT id FROM sightings WHERE camera IS NOT NULL AND ended < iif(person IS NULL, ?1, ?2)",
		unixSeconds(strangers), unixSeconds(named))
	if err != nil {
		return err
	}
	return s.Expire(ids...)
}

// Expire removes sightings, but for what their decisions need.
func (s *Store) Expire(ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	// In parts, so that no check-in waits long for the database.
	for part := range slices.Chunk(ids, 200) {
		if err := s.transact(func(tx *sqlx.Tx) error { return expire(tx, part) }); err != nil {
			return err
		}
	}
	return errors.Join(s.removeGone(), s.emptyLog())
}

// DeleteSighting is like [Store.Expire], at a user's wish.
func (s *Store) DeleteSighting(id string) error {
	return s.erase(func(tx *sqlx.Tx) error {
		if err := changedOne(tx.Exec(countPurge+" WHERE EXISTS (SELECT 1 FROM sightings WHERE id = ? AND NOT expired)", id)); err != nil {
			return err
		}
		return expire(tx, []string{id})
	})
}

const countPurge = "UPDATE state SET purges = purges + 1, revision = revision + 1"

func expire(tx *sqlx.Tx, ids []string) error {
	if err := markExpired(tx, ids); err != nil {
		return err
	}
	return prune(tx)
}

// markExpired deletes the sightings that nobody has decided on. The rest keep their best crop and
// their vectors. One in a video keeps its times, so that its decisions can find it if that is read again.
func markExpired(tx *sqlx.Tx, ids []string) error {
	const these = " IN (SELECT value FROM json_each(?1))"
	freed, err := rivalsOf(tx, ids)
	if err != nil {
		return err
	}
	err = execEach(tx, []any{list(ids)},
		"DELETE FROM sightings WHERE id"+these+" AND NOT EXISTS (SELECT 1 FROM facts WHERE sighting = id)",
		"DELETE FROM crops WHERE sighting"+these+" AND rank > 0",
		`UPDATE sightings SET expired = 1, camera = NULL, began = iif(video IS NULL, 0, began), ended = iif(video IS NULL, 0, ended),
			judged = 1, best = NULL, seen_as = NULL, opinion = NULL, closest = NULL, evidence = NULL, person = NULL, stranger = NULL WHERE id`+these)
	if err != nil {
		return err
	}
	return settleNames(tx, freed)
}

// prune drops what expired sightings no longer need to keep, and the decisions that are left with no face.
func prune(tx *sqlx.Tx) error {
	// A refusal needs its face. A name needs one face to show for itself, and those that photos were taken from.
	const unneeded = `SELECT id FROM sightings AS s WHERE expired AND NOT EXISTS (SELECT 1 FROM photos WHERE sighting = s.id)
		AND NOT EXISTS (SELECT 1 FROM facts AS f WHERE sighting = s.id AND (kind IN ('not', 'not_a_person')
			OR f.rowid = (SELECT min(rowid) FROM facts WHERE decision = f.decision AND kind = 'is')))`
	return execEach(tx, nil,
		"DELETE FROM facts WHERE kind = 'stranger' AND sighting IN (SELECT id FROM sightings WHERE expired)",
		"DELETE FROM sightings WHERE id IN ("+unneeded+") AND (video IS NULL OR NOT EXISTS (SELECT 1 FROM facts WHERE sighting = id AND kind = 'is'))",
		"DELETE FROM crops WHERE sighting IN ("+unneeded+")",
		`DELETE FROM decisions AS d WHERE kind != 'merge' AND NOT EXISTS (SELECT 1 FROM facts AS f WHERE decision = d.id
			AND f.kind = CASE WHEN d.kind IN ('is', 'confirm', 'move_photo') THEN 'is' WHEN d.kind IN ('same', 'differ') THEN 'stranger' ELSE d.kind END)`)
}
