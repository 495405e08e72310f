package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jmoiron/sqlx"

	"facelive/face"
)

// DecisionKind says what a user did.
type DecisionKind string

// The kinds of decision.
const (
	Named     DecisionKind = "is"      // faces are a person
	Confirmed DecisionKind = "confirm" // a face is the person whom it was named as
	Refused   DecisionKind = "not"     // a face is not a person
	Dismissed DecisionKind = "not_a_person"
	Moved     DecisionKind = "move_photo"
	Merged    DecisionKind = "merge"  // two people are one
	Grouped   DecisionKind = "same"   // two strangers are one
	Parted    DecisionKind = "differ" // a face is not the stranger that it was grouped with
	ToldApart DecisionKind = "apart"  // two people are not one
)

// Decision is one act of a user's.
type Decision struct {
	ID   int64        `json:"id"`
	Kind DecisionKind `json:"kind"`
	// Person and Name are whom it is about now, after any merge.
	Person *string `json:"person"`
	Name   *string `json:"name"`
	// Other is the name of whoever was merged or told apart, or whom the face had been taken for.
	Other *string `json:"other"`
	// Stranger is the one that a face was put with.
	Stranger *int64 `json:"stranger"`
	// OtherStranger is the one that they were told apart from, if no face moved.
	OtherStranger *int64 `json:"other_stranger,omitempty" db:"other_stranger"`
	// Faces counts the sightings that it is about.
	Faces int `json:"faces"`
	// PhotosAdded are those that the person gained by it, and PhotosRemoved those that anybody lost.
	PhotosAdded   int    `json:"photos_added" db:"photos_added"`
	PhotosRemoved int    `json:"photos_removed" db:"photos_removed"`
	Made          Moment `json:"made"`
	Author        string `json:"author"`
	// Stands is false once later decisions have overruled it.
	Stands bool `json:"stands"`
	// Sighting and Photo are the first of each that it is about, if any.
	Sighting *string `json:"sighting"`
	Photo    *string `json:"photo"`
}

// FactKind says what a decision holds of one face.
type FactKind string

// The kinds of fact.
const (
	Is           FactKind = "is"
	IsNot        FactKind = "not" // and neither are faces like it
	IsNobody     FactKind = "not_a_person"
	OnlyThisFace FactKind = "only_this_face" // an earlier "not" no longer spreads to faces like it
	IsStranger   FactKind = "stranger"
	IsApart      FactKind = "apart" // about no face: the decision's person is not this one
)

// Fact is about a sighting or a photo.
type Fact struct {
	Kind            FactKind
	Sighting, Photo string
	// Person is empty for the decision's own person in a fact of the kind [Is] or [IsNot], and for nobody in others.
	Person   string
	Stranger int64
}

// Draft is a decision that is yet to be stored.
type Draft struct {
	Kind   DecisionKind
	Author string
	// Person is made if they have a name and no id.
	Person Person
	Facts  []Fact
	// Photos are taken from the sightings that it names, and have a Network's vectors.
	Photos  []Photo
	Network string
}

// Decide stores a decision, and all that follows from it. One that only repeats the last is not stored again.
func (s *Store) Decide(d Draft) (Decision, error) {
	var id int64
	err := s.transact(func(tx *sqlx.Tx) (err error) {
		id, err = decide(tx, d)
		return err
	})
	if err != nil {
		return Decision{}, err
	}
	return s.Decision(id)
}

func decide(tx *sqlx.Tx, d Draft) (id int64, err error) {
	madePerson := false
	if d.Person.ID == "" && d.Person.Name != "" {
		_, err := find(tx, d.Person.Name)
		madePerson = d.Person.Namesake || errors.Is(err, ErrNotFound)
		d.Person.ID, err = findOrAdd(tx, d.Person.Name, d.Person.Namesake)
		if err != nil {
			return 0, err
		}
	}
	if slices.ContainsFunc(d.Facts, func(f Fact) bool { return f.Kind == Is }) {
		if err := checkConsent(tx, d.Person.ID); err != nil {
			return 0, err
		}
	}
	d.Photos, err = notYetTaken(tx, d.Photos)
	if err != nil {
		return 0, err
	}
	if id, err := repeated(tx, d); err != nil || id != 0 {
		return id, err
	}
	if err := tx.Get(&id, "INSERT INTO decisions (kind, person, made, author, made_person) VALUES (?, nullif(?, ''), ?, ?, ?) RETURNING id",
		d.Kind, d.Person.ID, now(), d.Author, madePerson); err != nil {
		return 0, err
	}
	for _, f := range d.Facts {
		if err := addFact(tx, id, f, d.Person.ID); err != nil {
			return 0, err
		}
	}
	if err := addPhotos(tx, d.Person.ID, d.Network, d.Photos); err != nil {
		return 0, err
	}
	sightings, photos, err := subjectsOf(tx, id)
	if err != nil {
		return 0, err
	}
	gained, lost, err := applyFacts(tx, sightings, photos)
	if err != nil {
		return 0, err
	}
	_, err = tx.Exec("UPDATE decisions SET photos_added = ?, photos_removed = ? WHERE id = ?", len(d.Photos)+gained, lost, id)
	return id, err
}

// notYetTaken leaves out the photos that an earlier decision took from the same sighting.
func notYetTaken(tx *sqlx.Tx, photos []Photo) (fresh []Photo, err error) {
	for _, p := range photos {
		var taken bool
		if err := tx.Get(&taken, "SELECT EXISTS (SELECT 1 FROM photos WHERE sighting = ? AND crop = ?)", p.Sighting, p.Crop); err != nil {
			return nil, err
		}
		if !taken {
			fresh = append(fresh, p)
		}
	}
	return fresh, nil
}

// repeated returns the latest decision if a draft says the same again, as after a double click, and else zero.
func repeated(tx *sqlx.Tx, d Draft) (id int64, err error) {
	if len(d.Photos) > 0 || len(d.Facts) != 1 || d.Kind == ToldApart {
		return 0, nil
	}
	f := d.Facts[0]
	err = tx.Get(&id, `SELECT ifnull(max(id), 0) FROM decisions AS d JOIN facts AS f ON decision = id
		WHERE id = (SELECT max(id) FROM decisions) AND d.kind = ? AND ifnull(d.person, '') = ? AND f.kind = ?
		AND ifnull(sighting, '') = ? AND ifnull(photo, '') = ? AND ifnull(stranger, 0) = ?`, d.Kind, d.Person.ID, f.Kind, f.Sighting, f.Photo, f.Stranger)
	return id, err
}

func addFact(tx *sqlx.Tx, decision int64, f Fact, person string) error {
	if f.Kind == Is || f.Kind == IsNot {
		f.Person = cmp.Or(f.Person, person)
	}
	args := []any{decision, f.Kind, f.Sighting, f.Photo, f.Person, f.Stranger}
	err := changedOne(tx.Exec(`INSERT INTO facts SELECT ?1, ?2, nullif(?3, ''), nullif(?4, ''), nullif(?5, ''), nullif(?6, 0), (SELECT stranger FROM sightings WHERE id = ?3)
		WHERE (?2 = 'apart' OR EXISTS (SELECT 1 FROM sightings WHERE id = ?3) OR EXISTS (SELECT 1 FROM photos WHERE id = ?4))
		AND (?5 = '' OR EXISTS (SELECT 1 FROM people WHERE id = ?5))`, args...))
	if err != nil {
		return fmt.Errorf("the face or the person was %w; it may just have been erased", err)
	}
	if f.Photo == "" {
		return nil
	}
	_, err = tx.Exec("UPDATE photos SET origin = person WHERE id = ? AND origin IS NULL AND sighting IS NULL", f.Photo)
	return err
}

// subjectsOf returns what a decision has facts about.
func subjectsOf(tx *sqlx.Tx, decision int64) (sightings, photos []string, err error) {
	errSightings := tx.Select(&sightings, "SELECT DISTINCT sighting FROM facts WHERE decision = ? AND sighting IS NOT NULL", decision)
	errPhotos := tx.Select(&photos, "SELECT DISTINCT photo FROM facts WHERE decision = ? AND photo IS NOT NULL", decision)
	return sightings, photos, errors.Join(errSightings, errPhotos)
}

// Undo deletes a decision, so that all is as the others would have it, and returns it as it was.
func (s *Store) Undo(id int64) (Decision, error) {
	d, err := s.Decision(id)
	if err != nil {
		return d, err
	}
	return d, s.erase(func(tx *sqlx.Tx) error {
		if d.Kind == Merged {
			return undoMerge(tx, id)
		}
		return undo(tx, id)
	})
}

func undo(tx *sqlx.Tx, id int64) error {
	sightings, photos, err := subjectsOf(tx, id)
	if err != nil {
		return err
	}
	var made string
	if err := tx.Get(&made, "SELECT iif(made_person, person, '') FROM decisions WHERE id = ?", id); err != nil {
		return found(err)
	}
	var before []struct {
		Sighting string
		Stranger *int64
	}
	if err := tx.Select(&before, "SELECT sighting, was_in AS stranger FROM facts WHERE decision = ? AND sighting IS NOT NULL", id); err != nil {
		return err
	}
	if err := execEach(tx, []any{id},
		// A face that this decision moved is in later ones only because it was there, unless one moved it by itself.
		`DELETE FROM facts AS f WHERE decision > ?1 AND kind = 'stranger'
			AND sighting IN (SELECT sighting FROM facts WHERE decision = ?1 AND kind = 'stranger' AND stranger IS NOT was_in)
			AND (stranger IS was_in OR (SELECT kind FROM decisions WHERE id = f.decision) = 'same')`,
		"UPDATE sightings SET judged = 0 WHERE id IN (SELECT sighting FROM facts WHERE decision = ?1 AND kind != 'stranger') AND NOT expired",
		"DELETE FROM decisions WHERE id = ?1"); err != nil {
		return err
	}
	if _, _, err := applyFacts(tx, sightings, photos); err != nil {
		return err
	}
	if err := removeIfEmpty(tx, made); err != nil {
		return err
	}
	for _, b := range before {
		if _, err := tx.Exec("UPDATE sightings SET stranger = ? WHERE id = ? AND person IS NULL AND pinned_to IS NULL AND NOT expired", b.Stranger, b.Sighting); err != nil {
			return err
		}
	}
	return prune(tx)
}

// removeIfEmpty removes a person who has nothing but a name.
func removeIfEmpty(tx *sqlx.Tx, person string) error {
	var empty bool
	err := tx.Get(&empty, `SELECT EXISTS (SELECT 1 FROM people WHERE id = ?1) AND ?1 NOT IN (SELECT person FROM photos UNION ALL SELECT person FROM members
		UNION ALL SELECT person FROM records UNION ALL SELECT heir FROM merges UNION ALL SELECT person FROM facts WHERE kind = 'is')`, person)
	if err != nil || !empty {
		return err
	}
	if err := forgetDecisionsOn(tx, person); err != nil {
		return err
	}
	return removePerson(tx, person)
}

// DecisionFilter picks decisions. Its zero fields pick all, but Limit must be set.
type DecisionFilter struct {
	Person, Sighting string
	// Before is the id below which to go on.
	Before int64
	Limit  int
}

// Decisions returns the latest first.
func (s *Store) Decisions(f DecisionFilter) ([]Decision, error) {
	return s.decisions(`(?1 = '' OR people.id = ?1 OR EXISTS (SELECT 1 FROM facts WHERE decision = d.id AND kind IN ('not', 'apart') AND person IN `+aliasesOf1+`))
		AND (?2 = '' OR d.id IN (SELECT decision FROM facts WHERE sighting = ?2)) AND (?3 = 0 OR d.id < ?3) ORDER BY d.id DESC LIMIT ?4`,
		f.Person, f.Sighting, f.Before, f.Limit)
}

// Decision returns the decision with an id.
func (s *Store) Decision(id int64) (Decision, error) {
	decisions, err := s.decisions("d.id = ?", id)
	if err != nil {
		return Decision{}, err
	}
	if len(decisions) == 0 {
		return Decision{}, fmt.Errorf("decision %d was %w; it may have been undone", id, ErrNotFound)
	}
	return decisions[0], nil
}

func (s *Store) decisions(where string, args ...any) ([]Decision, error) {
	const main = `f.decision = d.id AND f.kind = CASE WHEN d.kind IN ('is', 'confirm', 'move_photo', 'merge') THEN 'is'
		WHEN d.kind IN ('same', 'differ') THEN 'stranger' ELSE d.kind END`
	const faces = " FROM facts AS f JOIN sightings AS s ON s.id = f.sighting WHERE " + main
	decisions := []Decision{}
	err := s.db.Select(&decisions, `SELECT d.id, d.kind, people.id AS person, people.name, photos_added, photos_removed, made, author,
		coalesce((SELECT name FROM merges WHERE decision = d.id), (SELECT p.name FROM facts AS f JOIN people AS p
			ON p.id = ifnull((SELECT heir FROM merges WHERE id = f.person), f.person) WHERE decision = d.id AND kind IN ('not', 'apart') AND p.id != people.id)) AS other,
		(SELECT f.stranger`+faces+` ORDER BY f.rowid LIMIT 1) AS stranger,
		(SELECT iif(d.kind = 'differ' AND min(stranger IS was_in) AND min(stranger) < max(stranger), max(stranger), NULL) FROM facts WHERE decision = d.id) AS other_stranger,
		(SELECT count(*)`+faces+`) AS faces,
		(SELECT s.id`+faces+` ORDER BY f.rowid LIMIT 1) AS sighting,
		(SELECT photo FROM facts WHERE decision = d.id AND photo IS NOT NULL) AS photo,
		CASE d.kind
			WHEN 'merge' THEN 1
			WHEN 'apart' THEN EXISTS (SELECT 1 FROM facts AS f WHERE decision = d.id AND ifnull((SELECT heir FROM merges WHERE id = f.person), f.person) != people.id)
			WHEN 'same' THEN (SELECT count(DISTINCT pinned_to) < 2`+faces+`)
			WHEN 'differ' THEN (SELECT count(DISTINCT ifnull(pinned_to, 0)) > 1`+faces+`)
			WHEN 'not_a_person' THEN EXISTS (SELECT 1`+faces+` AND review = 'not_a_person')
			WHEN 'not' THEN EXISTS (SELECT 1`+faces+` AND s.id IN (SELECT sighting FROM refusals WHERE person = people.id))
			ELSE EXISTS (SELECT 1`+faces+` AND decided = people.id)
				OR EXISTS (SELECT 1 FROM facts JOIN enrolled AS e ON e.id = photo WHERE decision = d.id AND e.person = people.id)
		END AS stands
		FROM decisions AS d LEFT JOIN people ON people.id = ifnull((SELECT heir FROM merges WHERE id = d.person), d.person) WHERE `+where, args...)
	return decisions, err
}

// Refusal is a sighting that is not a person, or with no person, not anybody. Neither are faces like it.
type Refusal struct {
	Sighting, Person string
	Mean             face.Vector `db:"-"`
}

// Refusals returns those that a network has a vector for.
func (s *Store) Refusals(network string) ([]Refusal, error) {
	var rows []struct {
		Refusal
		Packed []byte
	}
	err := s.db.Select(&rows, "SELECT sighting, ifnull(person, '') AS person, mean AS packed FROM refusals CROSS JOIN means USING (sighting) WHERE spreads AND network = ?", network)
	refusals := make([]Refusal, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		refusals[i] = rows[i].Refusal
		refusals[i].Mean, err = face.Unpack(rows[i].Packed)
	}
	return refusals, err
}

// Ruling is what has been decided of a camera's tracks, from one number to another within a visit.
type Ruling struct {
	Visit       string
	First, Last int
	// Person and Name are empty unless it is decided to be somebody.
	Person, Name string
	// NotPeople holds ids, between spaces.
	NotPeople string `db:"not_people"`
	Dismissed bool
}

// Rulings returns those of the latest decisions, which are the ones whose tracks may still be in view.
func (s *Store) Rulings() (rulings []Ruling, err error) {
	err = s.db.Select(&rulings, `SELECT visit, track AS first, last_track AS last, ifnull(decided, '') AS person, ifnull(name, '') AS name,
		ifnull((SELECT group_concat(person, ' ') FROM refusals WHERE sighting = s.id), '') AS not_people, review = 'not_a_person' AS dismissed
		FROM sightings AS s LEFT JOIN people ON people.id = decided
		WHERE +visit IS NOT NULL AND review != '' AND s.id IN (SELECT sighting FROM facts WHERE decision > (SELECT max(id) FROM decisions) - 500)`)
	return rulings, err
}
