package store

import (
	"cmp"
	"time"

	"github.com/google/uuid"
	"github.com/jmoiron/sqlx"
)

// Kind says which way somebody went.
type Kind string

// The kinds of record. A void one has been struck out, and counts for nothing.
const (
	In   Kind = "in"
	Out  Kind = "out"
	Void Kind = "void"
)

// Record is a check-in or a check-out.
type Record struct {
	ID     string `json:"record"`
	Person string `json:"person"`
	Name   string `json:"name"`
	Badge  string `json:"id"`
	Group  string `json:"group"`
	Kind   Kind   `json:"kind"`
	Time   Moment `json:"time"`
	// Via is face, pin or administrator.
	Via       string `json:"via"`
	Corrected bool   `json:"corrected"`
}

// Correction is a change to a record.
type Correction struct {
	Record string `json:"record"`
	Person string `json:"person"`
	Name   string `json:"name"`
	Made   Moment `json:"made"`
	// Author is a user, a token, or else the way in, such as the kiosk.
	Author  string `json:"author"`
	Reason  string `json:"reason"`
	OldTime Moment `json:"old_time" db:"old_time"`
	OldKind Kind   `json:"old_kind" db:"old_kind"`
	NewTime Moment `json:"new_time" db:"new_time"`
	NewKind Kind   `json:"new_kind" db:"new_kind"`
}

const selectRecords = `SELECT records.id, records.person, name, ifnull(badge, '') AS badge, ifnull(team, '') AS "group", kind, time, via,
	EXISTS (SELECT 1 FROM corrections WHERE record = records.id) AS corrected
	FROM records JOIN people ON people.id = records.person LEFT JOIN members ON members.person = records.person WHERE kind != 'void' `

// Records returns those from one time until before another, in order of time.
func (s *Store) Records(from, until time.Time) (records []Record, err error) {
	err = s.db.Select(&records, selectRecords+"AND time >= ? AND time < ? ORDER BY time, records.rowid", Moment{from}, Moment{until})
	return records, err
}

// LastRecord returns a person's latest record up to a time.
func (s *Store) LastRecord(person string, until time.Time) (r Record, err error) {
	err = s.db.Get(&r, selectRecords+"AND records.person = ? AND time <= ? ORDER BY time DESC, records.rowid DESC LIMIT 1", person, Moment{until})
	return r, found(err)
}

// Record returns one, even if it is void. It has only what the record itself holds.
func (s *Store) Record(id string) (r Record, err error) {
	err = s.db.Get(&r, "SELECT id, person, kind, time, via FROM records WHERE id = ?", id)
	return r, found(err)
}

// BareRecords is like [Store.Records], but faster, since they have only a person, a kind, a time and whether they were corrected.
func (s *Store) BareRecords(from, until time.Time) (records []Record, err error) {
	rows, err := s.db.Query(`SELECT person, kind = 'in', time, id IN (SELECT record FROM corrections) FROM records
		WHERE kind != 'void' AND time >= ? AND time < ? ORDER BY time, rowid`, Moment{from}, Moment{until})
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var r Record
	var in bool
	for rows.Next() {
		if err := rows.Scan(&r.Person, &in, &r.Time, &r.Corrected); err != nil {
			return nil, err
		}
		r.Kind = Out
		if in {
			r.Kind = In
		}
		records = append(records, r)
	}
	return records, rows.Err()
}

var theKiosk = Actor{Via: "kiosk"}

// AddRecord stores a record of the kiosk's, and returns its id. With a reason, it is also a correction.
func (s *Store) AddRecord(r Record, reason string) (string, error) {
	ids, err := s.Amend(Amendment{Person: r.Person, By: theKiosk, Reason: reason, Changes: []Change{{Kind: r.Kind, Time: &r.Time, Via: r.Via}}})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

// Correct changes a record in the kiosk's name. A nil time stays as it is.
func (s *Store) Correct(id string, kind Kind, at *Moment, reason string) error {
	r, err := s.Record(id)
	if err == nil {
		_, err = s.Amend(Amendment{Person: r.Person, By: theKiosk, Reason: reason, Changes: []Change{{Record: id, Kind: kind, Time: at}}})
	}
	return err
}

// Change corrects a record, or adds one if Record is empty.
type Change struct {
	Record string
	Kind   Kind
	Time   *Moment // nil keeps a record's own
	Via    string  // of a new one
}

// Amendment is some changes to one person's records.
type Amendment struct {
	Person  string
	By      Actor
	Reason  string
	Changes []Change
	// Check, if set, may refuse the result. It gets the changes' ids, and all of the person's records before and after.
	Check func(ids []string, before, after []Record) error
}

// Amend makes all changes or none, keeps what each record was, and returns their ids. It is the only
// way in which a record is written, and returns [Locked] rather than change an approved day.
func (s *Store) Amend(a Amendment) (ids []string, err error) {
	err = s.transact(func(tx *sqlx.Tx) error {
		earliest, err := a.checkTimes(tx)
		if err != nil {
			return err
		}
		before, err := a.recordsToCheck(tx)
		if err != nil {
			return err
		}
		err = keepingApproved(tx, []string{a.Person}, earliest, func() (err error) {
			ids, err = a.apply(tx)
			return err
		})
		if err != nil || a.Check == nil {
			return err
		}
		after, err := a.recordsToCheck(tx)
		if err != nil {
			return err
		}
		return a.Check(ids, before, after)
	})
	return ids, err
}

func (a Amendment) recordsToCheck(tx *sqlx.Tx) (records []Record, err error) {
	if a.Check != nil {
		err = tx.Select(&records, "SELECT id, person, kind, time FROM records WHERE person = ? AND kind != 'void' ORDER BY time, rowid", a.Person)
	}
	return records, err
}

// checkTimes refuses a record that lies or would lie in an approved day, and returns the earliest of those times.
func (a Amendment) checkTimes(tx *sqlx.Tx) (earliest time.Time, err error) {
	var times []Moment
	for _, c := range a.Changes {
		if c.Time != nil {
			times = append(times, *c.Time)
		}
		if c.Record != "" {
			var was Moment
			if err := tx.Get(&was, "SELECT time FROM records WHERE id = ? AND person = ?", c.Record, a.Person); err != nil {
				return earliest, found(err)
			}
			times = append(times, was)
		}
	}
	for i, t := range times {
		if err := checkNotApproved(tx, t); err != nil {
			return earliest, err
		}
		if i == 0 || t.Before(earliest) {
			earliest = t.Time
		}
	}
	return earliest, nil
}

func (a Amendment) apply(tx *sqlx.Tx) (ids []string, err error) {
	for _, c := range a.Changes {
		id := cmp.Or(c.Record, uuid.NewString())
		args := []any{id, c.Kind, c.Time, now(), a.Reason, a.By.Account, a.By.Via}
		if c.Record != "" {
			err = execEach(tx, args, "INSERT INTO corrections SELECT id, ?4, ?5, time, kind, ifnull(?3, time), ?2, ?6, ?7 FROM records WHERE id = ?1",
				"UPDATE records SET kind = ?2, time = ifnull(?3, time) WHERE id = ?1")
		} else {
			err = changedOne(tx.Exec("INSERT INTO records SELECT ?, id, ?, ?, ?, NULL FROM people WHERE id = ?", id, c.Time, c.Kind, c.Via, a.Person))
			if err == nil && a.Reason != "" {
				_, err = tx.Exec("INSERT INTO corrections VALUES (?1, ?4, ?5, ?3, 'void', ?3, ?2, ?6, ?7)", args...)
			}
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// Corrections returns the changes to records that lie, or lay, between two times. The newest is first.
func (s *Store) Corrections(from, until time.Time) ([]Correction, error) {
	corrections := []Correction{}
	err := s.db.Select(&corrections, `SELECT record, person, name, made, reason, old_time, old_kind, new_time, new_kind, `+selectAuthor+`
		FROM corrections JOIN records ON records.id = record JOIN people ON people.id = person
		WHERE old_time >= ?1 AND old_time < ?2 OR new_time >= ?1 AND new_time < ?2 ORDER BY corrections.rowid DESC`, Moment{from}, Moment{until})
	return corrections, err
}
