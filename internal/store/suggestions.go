package store

import (
	"errors"
	"slices"

	"github.com/jmoiron/sqlx"

	"facelive/internal/base/spans"
)

// NearMiss is a nameless sighting whose verdict came closest to a person.
type NearMiss struct {
	spans.Span
	ID, Person string
	Confidence float64
}

// NearMisses returns those above a confidence, the likeliest first: a person's, or for an empty id everybody's.
// It leaves out a face that has no picture, and one that a decision keeps from that person.
func (s *Store) NearMisses(person string, least float64) (misses []NearMiss, err error) {
	whose := "closest IS NOT NULL AND ?1 = ''"
	if person != "" {
		whose = "closest = ?1"
	}
	err = s.db.Select(&misses, `SELECT id, closest AS person, confidence, place, began AS start, ended AS "end" FROM sightings AS s INDEXED BY sightings_by_closest
		WHERE `+whose+` AND confidence > ?2 AND opinion IS NULL AND `+isNameless+` AND EXISTS (SELECT 1 FROM crops WHERE sighting = s.id)
		AND NOT EXISTS (SELECT 1 FROM refusals AS r WHERE r.sighting = s.id AND r.person = closest)
		AND NOT EXISTS (SELECT 1 FROM facts AS a JOIN decisions AS d ON d.id = a.decision JOIN facts AS b USING (decision) JOIN sightings AS other ON other.id = b.sighting
			WHERE a.sighting = s.id AND d.kind = 'differ' AND other.person = s.closest AND other.pinned_to IS NOT s.pinned_to)
		ORDER BY confidence DESC, id`, person, least)
	return misses, err
}

// SpansOf returns when and where a person was in view. The places are as in [NearMiss].
func (s *Store) SpansOf(person string) (seen []spans.Span, err error) {
	err = s.db.Select(&seen, `SELECT place, began AS start, ended AS "end" FROM sightings WHERE person = ? AND NOT expired`, person)
	return seen, err
}

// TellApart decides that two people are not one.
func (s *Store) TellApart(person, other, author string) (Decision, error) {
	if person == other {
		return Decision{}, ErrSamePerson
	}
	var id int64
	err := s.transact(func(tx *sqlx.Tx) (err error) {
		if err := tx.Get(new(string), "SELECT id FROM people WHERE id = ?", person); err != nil {
			return found(err)
		}
		err = tx.Get(&id, "SELECT ifnull(max(decision), 0) FROM ("+peopleApart+") WHERE a IN (?1, ?2) AND b IN (?1, ?2) AND a != b", person, other)
		if err == nil && id == 0 {
			id, err = decide(tx, Draft{Kind: ToldApart, Author: author, Person: Person{ID: person}, Facts: []Fact{{Kind: IsApart, Person: other}}})
		}
		return err
	})
	if err != nil {
		return Decision{}, err
	}
	return s.Decision(id)
}

const peopleApart = `SELECT decision, ifnull((SELECT heir FROM merges WHERE id = d.person), d.person) AS a, ifnull((SELECT heir FROM merges WHERE id = f.person), f.person) AS b
	FROM decisions AS d CROSS JOIN facts AS f ON decision = d.id WHERE d.kind = 'apart'`

// PeopleApart returns the pairs that a user has told apart, or enrolled from two faces of one file. They
// are by who they are after any merge, and in both orders.
func (s *Store) PeopleApart() (map[[2]string]bool, error) {
	return pairsOf[string](s.db, "SELECT a, b FROM ("+peopleApart+`) UNION ALL
		SELECT one.person, other.person FROM photos AS one JOIN photos AS other USING (digest, found_by) WHERE one.person < other.person AND digest != ''
		GROUP BY one.person, other.person, digest HAVING NOT max(one.detection = other.detection)`)
}

// StrangersApart is like [Store.PeopleApart], for strangers with faces that were decided to differ.
func (s *Store) StrangersApart() (map[[2]int64]bool, error) {
	return pairsOf[int64](s.db, `WITH sides AS MATERIALIZED (SELECT DISTINCT decision, s.stranger FROM decisions AS d CROSS JOIN facts ON decision = d.id
			CROSS JOIN sightings AS s ON s.id = sighting WHERE d.kind = 'differ' AND s.stranger IS NOT NULL)
		SELECT one.stranger AS a, other.stranger AS b FROM sides AS one JOIN sides AS other USING (decision) WHERE a < b`)
}

func pairsOf[ID comparable](q sqlx.Queryer, query string) (map[[2]ID]bool, error) {
	var rows []struct{ A, B ID }
	err := sqlx.Select(q, &rows, query)
	pairs := map[[2]ID]bool{}
	for _, row := range rows {
		pairs[[2]ID{row.A, row.B}], pairs[[2]ID{row.B, row.A}] = true, true
	}
	return pairs, err
}

// TellStrangersApart decides that two strangers' faces differ, and moves none.
func (s *Store) TellStrangersApart(a, b int64, author string) (Decision, error) {
	if a == b {
		return Decision{}, ErrSamePerson
	}
	a, b = min(a, b), max(a, b) // which is how a decision tells its stranger from the other
	return s.regroup(Parted, author, func(tx *sqlx.Tx) ([]Fact, error) {
		these, errThese := strangerFaces(tx, a)
		those, errThose := strangerFaces(tx, b)
		return slices.Concat(belongTo(these, a), belongTo(those, b)), errors.Join(errThese, errThose)
	})
}

// StrangerMean is the packed mean of one of a stranger's faces.
type StrangerMean struct {
	Stranger int64
	Mean     []byte
}

// StrangerMeans returns a network's means of so many faces each, of so many strangers: those seen most, and then the newest.
// Each stranger's lie together.
func (s *Store) StrangerMeans(network string, strangers, faces int) (means []StrangerMean, err error) {
	err = s.db.Select(&means, `WITH most AS MATERIALIZED (SELECT stranger AS id FROM sightings WHERE stranger IS NOT NULL GROUP BY stranger ORDER BY count(*) DESC, stranger DESC LIMIT ?2)
		SELECT most.id AS stranger, mean FROM most CROSS JOIN means WHERE network = ?1
		AND sighting IN (SELECT id FROM sightings WHERE stranger = most.id AND `+isNameless+` ORDER BY rowid DESC LIMIT ?3) ORDER BY most.id`, network, strangers, faces)
	return means, err
}
