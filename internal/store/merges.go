package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jmoiron/sqlx"
)

// aliasesOf1 is the person ?1, and all who have been merged into them.
const aliasesOf1 = "(SELECT ?1 UNION ALL SELECT id FROM merges WHERE heir = ?1)"

// merges says, by the id of somebody who was merged, into whom and by which decision.
type merges map[string]merge

type merge struct {
	ID, Target string
	Decision   int64
}

func loadMerges(tx *sqlx.Tx) (merges, error) {
	var rows []merge
	err := tx.Select(&rows, "SELECT id, target, decision FROM merges")
	all := merges{}
	for _, m := range rows {
		all[m.ID] = m
	}
	return all, err
}

// heirBefore returns who an id stood for when a decision was made.
func (m merges) heirBefore(id string, decision int64) string {
	for m[id].Target != "" && m[id].Decision < decision {
		id = m[id].Target
	}
	return id
}

// heir returns who an id stands for now.
func (m merges) heir(id string) string { return m.heirBefore(id, math.MaxInt64) }

func (m merges) sameBefore(a, b string, decision int64) bool {
	return m.heirBefore(a, decision) == m.heirBefore(b, decision)
}

// Heir returns the id of whoever a person has been merged into, or else the same id.
func (s *Store) Heir(id string) (heir string, err error) {
	err = s.db.Get(&heir, "SELECT ifnull((SELECT heir FROM merges WHERE id = ?1), ?1)", id)
	return heir, err
}

// ErrSamePerson is returned for a merge of somebody with themselves.
var ErrSamePerson = errors.New("those are the same person already")

// tablesWithOrigin have rows that go back to their first person if a merge is undone.
var tablesWithOrigin = []string{"consents", "records", "applications"}

// membersBefore is what a kiosk knew of two people before their merge.
type membersBefore struct {
	From, Into *memberRow
	// Taken means that the one who stayed had no id, and took the other's.
	Taken bool
}

type memberRow struct {
	Badge, PIN, Team string
	Active           bool
}

// Merge gives all that one person has to another, and removes the first. The sightings in keep
// have the name whatever the verdict, as two faces in view at once otherwise could not.
func (s *Store) Merge(from, into, author string, keep []string) (Decision, error) {
	if from == into {
		return Decision{}, ErrSamePerson
	}
	var id int64
	err := s.transact(func(tx *sqlx.Tx) error {
		if err := checkConsentsAgree(tx, from, into); err != nil {
			return err
		}
		if err := tx.Get(&id, "INSERT INTO decisions (kind, person, made, author) VALUES (?, ?, ?, ?) RETURNING id", Merged, into, now(), author); err != nil {
			return err
		}
		for _, sighting := range keep {
			if err := addFact(tx, id, Fact{Kind: Is, Sighting: sighting}, into); err != nil {
				return err
			}
		}
		return keepingApproved(tx, []string{from, into}, time.Time{}, func() error { return mergePeople(tx, id, from, into) })
	})
	if err != nil {
		return Decision{}, err
	}
	return s.Decision(id)
}

func mergePeople(tx *sqlx.Tx, decision int64, from, into string) error {
	members, err := mergeMembers(tx, from, into)
	if err != nil {
		return err
	}
	statements := []string{
		"INSERT INTO merges SELECT id, name, created, ?3, ?2, ?2, ?4 FROM people WHERE id = ?1",
		"UPDATE merges SET heir = ?2 WHERE heir = ?1",
		"UPDATE photos SET origin = ?1 WHERE person = ?1 AND origin IS NULL AND sighting IS NULL",
		"UPDATE outbox SET person = ?2 WHERE person = ?1",
		"UPDATE sightings SET opinion = ?2, judged = 0 WHERE opinion IN (?1, ?2)",
		"UPDATE sightings SET person = ?2 WHERE person = ?1",
		"UPDATE sightings SET formerly = ?2 WHERE formerly = ?1",
		"UPDATE sightings SET evidence = replace(evidence, ?1, ?2) WHERE camera IS NOT NULL AND instr(evidence, ?1)",
		"UPDATE people SET edition = edition + 1 WHERE id = ?2",
	}
	for _, table := range tablesWithOrigin {
		statements = append(statements, "UPDATE "+table+" SET origin = ifnull(origin, ?1), person = ?2 WHERE person = ?1")
	}
	if err := execEach(tx, []any{from, into, decision, members}, statements...); err != nil {
		return err
	}
	if err := applyFactsOn(tx, into, from); err != nil {
		return err
	}
	_, err = tx.Exec("DELETE FROM people WHERE id = ?", from)
	return err
}

// applyFactsOn applies again the facts about all faces that concern two people.
func applyFactsOn(tx *sqlx.Tx, a, b string, more ...string) error {
	var sightings, photos, named []string
	errSightings := tx.Select(&sightings, `SELECT DISTINCT sighting FROM facts WHERE sighting IS NOT NULL
		AND ifnull((SELECT heir FROM merges WHERE id = person), person) IN (?, ?)`, a, b)
	errPhotos := tx.Select(&photos, "SELECT id FROM photos WHERE person IN (?, ?)", a, b)
	errNamed := tx.Select(&named, "SELECT id FROM sightings WHERE opinion IN (?, ?)", a, b)
	if err := errors.Join(errSightings, errPhotos, errNamed); err != nil {
		return err
	}
	if _, _, err := applyFacts(tx, append(sightings, more...), photos); err != nil {
		return err
	}
	return settleNames(tx, named)
}

// mergeMembers lets the person who stays keep their own id and PIN, if they have an id. It returns [membersBefore] in JSON.
func mergeMembers(tx *sqlx.Tx, from, into string) (string, error) {
	var before membersBefore
	for person, member := range map[string]**memberRow{from: &before.From, into: &before.Into} {
		var rows []*memberRow
		if err := tx.Select(&rows, "SELECT badge, pin, team, active FROM members WHERE person = ?", person); err != nil {
			return "", err
		}
		if len(rows) > 0 {
			*member = rows[0]
		}
	}
	before.Taken = before.From != nil && (before.Into == nil || before.Into.Badge == "")
	if before.Taken {
		if err := execEach(tx, []any{from, into}, "DELETE FROM members WHERE person = ?2", "UPDATE members SET person = ?2 WHERE person = ?1"); err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(before)
	return string(encoded), err
}

func undoMerge(tx *sqlx.Tx, decision int64) error {
	var m struct{ ID, Heir, Members string }
	if err := tx.Get(&m, "SELECT id, heir, members FROM merges WHERE decision = ?", decision); err != nil {
		return found(err)
	}
	kept, _, err := subjectsOf(tx, decision)
	if err != nil {
		return err
	}
	if err := bringBack(tx, decision, m.ID); err != nil {
		return err
	}
	statements := []string{
		// The next naming judges them all. Until then, a camera's have the names that it gave.
		"UPDATE sightings SET judged = 0, opinion = iif(seen_as IN " + aliasesOf1 + ", ?1, ?2) WHERE opinion = ?2",
		"UPDATE people SET edition = edition + 1 WHERE id = ?2",
	}
	for _, table := range tablesWithOrigin {
		statements = append(statements, "UPDATE "+table+" SET person = ?1 WHERE person = ?2 AND origin IN "+aliasesOf1)
	}
	moveRows := func() error { return execEach(tx, []any{m.ID, m.Heir}, statements...) }
	if err := keepingApproved(tx, []string{m.ID, m.Heir}, time.Time{}, moveRows); err != nil {
		return err
	}
	if err := restoreMembers(tx, m.ID, m.Heir, m.Members); err != nil {
		return err
	}
	if err := applyFactsOn(tx, m.ID, m.Heir, kept...); err != nil {
		return err
	}
	return prune(tx)
}

// bringBack deletes a merge. Those who had been merged into its person go with them.
func bringBack(tx *sqlx.Tx, decision int64, person string) error {
	var was struct {
		Name    string
		Created int64
	}
	if err := tx.Get(&was, "SELECT name, created FROM merges WHERE id = ?", person); err != nil {
		return err
	}
	return execEach(tx, []any{person, was.Name, nameKey(was.Name), was.Created, decision},
		"INSERT INTO people (id, name, name_key, created) VALUES (?1, ?2, ?3, ?4)",
		"DELETE FROM decisions WHERE id = ?5",
		`WITH RECURSIVE merged (id) AS (SELECT ?1 UNION SELECT merges.id FROM merges JOIN merged ON target = merged.id)
			UPDATE merges SET heir = ?1 WHERE id IN merged`)
}

func restoreMembers(tx *sqlx.Tx, from, heir, encoded string) error {
	var before membersBefore
	if err := json.Unmarshal([]byte(encoded), &before); err != nil || before.From == nil {
		return err
	}
	if before.Taken {
		// The id goes back with any change to its PIN, unless it has been replaced since.
		err := changedOne(tx.Exec("UPDATE members SET person = ? WHERE person = ? AND badge = ?", from, heir, before.From.Badge))
		if err == nil {
			return restoreMember(tx, heir, before.Into)
		}
		if !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return restoreMember(tx, from, before.From)
}

func restoreMember(tx *sqlx.Tx, person string, m *memberRow) error {
	if m == nil {
		return nil
	}
	err := changedOne(tx.Exec("INSERT OR IGNORE INTO members VALUES (?, ?, nullif(?, ''), ?, ?, ?)", person, m.Badge, BadgeKey(m.Badge), m.PIN, m.Team, m.Active))
	if errors.Is(err, ErrNotFound) {
		return NameError(fmt.Sprintf("somebody else now has the id %q; give them another first", m.Badge))
	}
	return err
}
