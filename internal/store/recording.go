package store

import (
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"

	"facelive/recognize"
)

// SaveSighting stores a camera's track, and returns the id of its sighting. Given no id, it
// carries on the visit's last sighting unless that had a verdict at odds with this one. It changes
// neither the verdict nor the crops of one that a user has decided on, and brings back
// neither a sighting nor a person that has been erased.
func (s *Store) SaveSighting(v Sighting, faces Faces) (string, error) {
	err := s.transact(func(tx *sqlx.Tx) error {
		// A glimpse of a face that was seen before says nothing against the earlier verdict.
		glimpse := v.ID == "" && v.Status == recognize.Undecided
		if v.ID == "" {
			err := found(tx.Get(&v.ID, `SELECT id FROM sightings WHERE visit = ?1
				AND (?2 BETWEEN track AND last_track OR NOT expired AND (?3 OR person IS ?4 OR person IS NULL AND review = ''))
				ORDER BY ?2 BETWEEN track AND last_track DESC, track DESC`,
				v.Visit, v.Track, glimpse, v.Person))
			if errors.Is(err, ErrNotFound) {
				v.ID = uuid.NewString()
				return addSighting(tx, v, faces)
			}
			if err != nil {
				return err
			}
		}
		return continueSighting(tx, v, faces, glimpse)
	})
	return v.ID, err
}

func addSighting(tx *sqlx.Tx, v Sighting, faces Faces) error {
	camera, err := cameraID(tx, v.Camera)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`INSERT INTO sightings (id, camera, visit, track, last_track, began, ended, quality, network)
		SELECT ?1, ?2, ?3, ?4, ?4, ?5, ?6, 0, ?7 WHERE ?8 IS NULL OR EXISTS (SELECT 1 FROM people WHERE id = ?8)`,
		v.ID, camera, v.Visit, v.Track, unixSeconds(v.Start), unixSeconds(v.End), faces.Network, v.Person); err != nil {
		return err
	}
	return setVerdict(tx, v, faces)
}

func continueSighting(tx *sqlx.Tx, v Sighting, faces Faces, glimpse bool) error {
	// Now that it is longer it may have been in view with another face of its stranger, so it is grouped again.
	_, err := tx.Exec("UPDATE sightings SET ended = max(ended, ?), last_track = max(last_track, ?), stranger = pinned_to WHERE id = ? AND NOT expired",
		unixSeconds(v.End), v.Track, v.ID)
	if err != nil {
		return err
	}
	if glimpse {
		return settleNames(tx, []string{v.ID})
	}
	return setVerdict(tx, v, faces)
}

func setVerdict(tx *sqlx.Tx, v Sighting, faces Faces) error {
	evidence, err := encodeEvidence(v.Evidence)
	if err != nil {
		return err
	}
	var claim float64
	if v.Evidence.Best != nil {
		claim = v.Evidence.Best.Similarity
	}
	err = changedOne(tx.Exec(`UPDATE sightings SET network = ?2, judged = 1, status = ?3, opinion = ?4, seen_as = ?4, claim = ?5, confidence = ?6,
		dismissed = 0, evidence = ?7, flaw = ?8, quality = ?9, picture = ?10, best = iif(?11 BETWEEN began - 3 AND began + 600, ?11, best)
		WHERE id = ?1 AND review = '' AND NOT expired AND (?4 IS NULL OR EXISTS (SELECT 1 FROM people WHERE id = ?4))`,
		v.ID, faces.Network, v.Status, v.Person, claim, v.Confidence, evidence, v.Flaw, faces.quality(), v.Picture, unixSeconds(v.Best)))
	if errors.Is(err, ErrNotFound) {
		return settleNames(tx, []string{v.ID})
	}
	if err != nil {
		return err
	}
	if err := execEach(tx, []any{v.ID}, "DELETE FROM crops WHERE sighting = ?1", "DELETE FROM sets WHERE sighting = ?1", "DELETE FROM means WHERE sighting = ?1",
		dropAbsentMatches+" AND id = ?1"); err != nil {
		return err
	}
	if err := addFaces(tx, v.ID, faces); err != nil {
		return err
	}
	return settleNames(tx, []string{v.ID})
}

// dropAbsentMatches takes those who are no longer enrolled out of the evidence.
const dropAbsentMatches = `UPDATE sightings SET evidence = json_set(evidence,
	'$.best', iif(evidence ->> '$.best.person' IN (SELECT id FROM people), evidence -> '$.best', NULL),
	'$.runner_up', iif(evidence ->> '$.runner_up.person' IN (SELECT id FROM people), evidence -> '$.runner_up', NULL))
	WHERE evidence IS NOT NULL AND EXISTS (SELECT 1 FROM json_each(evidence) WHERE type = 'object' AND value ->> 'person' NOT IN (SELECT id FROM people))`

// ExtendSightings records, by id, how long some sightings have lasted so far.
func (s *Store) ExtendSightings(ends map[string]time.Time) error {
	return s.transact(func(tx *sqlx.Tx) error {
		for id, end := range ends {
			if _, err := tx.Exec("UPDATE sightings SET ended = max(ended, ?) WHERE id = ? AND NOT expired", unixSeconds(end), id); err != nil {
				return err
			}
		}
		return nil
	})
}
