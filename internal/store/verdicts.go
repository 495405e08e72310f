package store

import (
	"github.com/jmoiron/sqlx"

	"facelive/recognize"
)

// Backlog reports whether there are any sightings, and whether a network has yet to judge some of its own.
func (s *Store) Backlog(network string) (stored, unjudged bool, err error) {
	err = s.db.QueryRow(`SELECT EXISTS (SELECT 1 FROM sightings WHERE NOT expired),
		EXISTS (SELECT 1 FROM sightings WHERE network = ? AND judged = 0)`, network).Scan(&stored, &unjudged)
	return stored, unjudged, err
}

// Unjudged returns the ids of the sightings that a network has yet to judge.
func (s *Store) Unjudged(network string) (map[string]bool, error) {
	var ids []string
	err := s.db.Select(&ids, "SELECT id FROM sightings WHERE network = ? AND judged = 0", network)
	unjudged := make(map[string]bool, len(ids))
	for _, id := range ids {
		unjudged[id] = true
	}
	return unjudged, err
}

// TakeOver makes a network the judge of every sighting that it has a set for.
func (s *Store) TakeOver(network string) error {
	const others = " WHERE (network < ?1 OR network > ?1) AND EXISTS (SELECT 1 FROM means WHERE sighting = id AND means.network = ?1)"
	var needed bool
	if err := s.db.Get(&needed, "SELECT EXISTS (SELECT 1 FROM sightings"+others+")", network); err != nil || !needed {
		return err
	}
	_, err := s.exec("UPDATE sightings SET network = ?1, judged = expired"+others, network)
	return err
}

// Judged is all that a network's verdicts rest on, besides each person's own photos and refusals.
type Judged struct {
	Revision int64
	// Rule stands for the rule's weights and bar, and Era for the gallery as a whole.
	Rule, Era string
	// Dismissals lists the sightings that are not a person.
	Dismissals string
}

// LastJudged returns how things stood when a network last judged the sightings.
func (s *Store) LastJudged(network string) (j Judged, err error) {
	err = s.db.Get(&j, `SELECT ifnull(max(revision), -1) AS revision, ifnull(rule, '') AS rule, ifnull(era, '') AS era,
		ifnull(dismissals, '') AS dismissals FROM judged_state WHERE network = ?`, network)
	return j, err
}

// Dismissals returns the present value of [Judged.Dismissals].
func (s *Store) Dismissals() (ids string, err error) {
	err = s.db.Get(&ids, "SELECT ifnull(group_concat(sighting, ' ' ORDER BY sighting), '') FROM refusals WHERE person IS NULL AND spreads")
	return ids, err
}

// ChangedPeople returns, by id, the new signatures of those whose photos or refusals
// have changed since a network last judged the sightings.
func (s *Store) ChangedPeople(network string) (map[string]string, error) {
	var rows []struct{ Person, Signature string }
	err := s.db.Select(&rows, `SELECT person, signature FROM signatures AS s
		WHERE signature IS NOT (SELECT signature FROM judged_people WHERE person = s.person AND network = ?)`, network)
	changed := map[string]string{}
	for _, row := range rows {
		changed[row.Person] = row.Signature
	}
	return changed, err
}

// MarkJudged stores what [Store.LastJudged] and [Store.ChangedPeople] compare with.
func (s *Store) MarkJudged(network string, j Judged, signatures map[string]string) error {
	return s.transact(func(tx *sqlx.Tx) error {
		for person, signature := range signatures {
			if _, err := tx.Exec("INSERT OR REPLACE INTO judged_people SELECT id, ?, ? FROM people WHERE id = ?", network, signature, person); err != nil {
				return err
			}
		}
		_, err := tx.Exec("INSERT OR REPLACE INTO judged_state VALUES (?, ?, ?, ?, ?)", network, j.Revision, j.Rule, j.Era, j.Dismissals)
		return err
	})
}

// Opinion is who a sighting's own set says that it is.
type Opinion struct {
	Sighting string
	recognize.Verdict
	// SeenAs is whom its camera named at the time, and Strictness is that camera's.
	SeenAs, Strictness string
	// Judged is the caller's to use.
	Judged bool
}

// Stale picks the opinions that may have changed.
type Stale struct {
	// People have changed, and Near are sightings that look like one of them, or like something newly dismissed.
	People, Near []string
	// Unnamed are more sightings, of which those are left out that a camera named.
	Unnamed []string
	// Those with a confidence between Above and Below are picked too, again unless a camera named them.
	Above, Below float64
	Dismissed    bool
}

// Opinions returns those of a network's opinions that are stale, or have not been formed yet.
// Of each one's verdict, it gives only the confidence.
func (s *Store) Opinions(network string, stale Stale) ([]Opinion, error) {
	rows, err := s.db.Query(`SELECT s.id, confidence, ifnull(heir, ifnull(seen_as, '')), ifnull(strictness, '')
		FROM sightings AS s NOT INDEXED LEFT JOIN cameras ON cameras.id = camera LEFT JOIN merges ON merges.id = seen_as
		WHERE network = ?1 AND NOT expired AND (NOT judged OR dismissed AND ?7
			OR ifnull(opinion, closest) IN (SELECT value FROM json_each(?2)) OR s.id IN (SELECT value FROM json_each(?3))
			OR seen_as IS NULL AND (confidence > ?5 AND confidence < ?6 OR s.id IN (SELECT value FROM json_each(?4))))`,
		network, list(stale.People), list(stale.Near), list(stale.Unnamed), stale.Above, stale.Below, stale.Dismissed)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var opinions []Opinion
	for rows.Next() {
		var o Opinion
		if err := rows.Scan(&o.Sighting, &o.Confidence, &o.SeenAs, &o.Strictness); err != nil {
			return nil, err
		}
		opinions = append(opinions, o)
	}
	return opinions, rows.Err()
}

// SetOpinions stores verdicts, and settles the names that are shown. One with no status
// says that the face is like nobody.
func (s *Store) SetOpinions(opinions []Opinion) error {
	return s.transact(func(tx *sqlx.Tx) error {
		var touched, unlike []string
		for _, o := range opinions {
			if o.Status == "" {
				unlike = append(unlike, o.Sighting)
				continue
			}
			touched = append(touched, o.Sighting)
			if err := setOpinion(tx, o); err != nil {
				return err
			}
		}
		var hadName []string
		if err := tx.Select(&hadName, "SELECT id FROM sightings WHERE id IN (SELECT value FROM json_each(?)) AND +person IS NOT NULL", list(unlike)); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE sightings SET judged = 1, opinion = NULL, closest = NULL, confidence = 0, dismissed = 0 WHERE id IN (SELECT value FROM json_each(?))", list(unlike)); err != nil {
			return err
		}
		if _, err := tx.Exec(dropAbsentMatches+" AND id IN (SELECT value FROM json_each(?))", list(touched)); err != nil {
			return err
		}
		return settleNames(tx, append(touched, hadName...))
	})
}

func setOpinion(tx *sqlx.Tx, o Opinion) (err error) {
	var claim float64
	var closest string
	if o.Evidence.Best != nil {
		claim = o.Evidence.Best.Similarity
		if o.Person == "" {
			closest = o.Evidence.Best.Person
		}
	}
	var evidence string
	if o.Strictness != "" && o.Evidence.Samples > 0 { // only a camera's sighting keeps its evidence
		evidence, err = encodeEvidence(o.Evidence)
		if err != nil {
			return err
		}
	}
	_, err = tx.Exec(`UPDATE sightings SET judged = 1, status = ?, opinion = (SELECT id FROM people WHERE id = ?), claim = ?, confidence = ?,
		closest = (SELECT id FROM people WHERE id = ?), dismissed = ?, evidence = ifnull(nullif(?, ''), evidence) WHERE id = ? AND NOT expired`,
		o.Status, o.Person, claim, o.Confidence, closest, o.Dismissed, evidence, o.Sighting)
	return err
}
