package store

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"
)

// ShiftSpan is the most that a check-in and the check-out after it can lie apart and still be one shift.
const ShiftSpan = 24 * time.Hour

// settling is how long the desk is given to take a record back.
const settling = 10 * time.Minute

// Locked refuses a change to approved days, or an approval that comes too early.
type Locked string

func (l Locked) Error() string { return string(l) }

// Unwrap makes it a refusal wherever a merge can already be refused.
func (l Locked) Unwrap() error { return NameError(l) }

func lockedOn(day string) error {
	return Locked(fmt.Sprintf("that would change the attendance of %s, which is approved; reopen that day on the Attendance page first", day))
}

// Day is a date, with its edges.
type Day struct {
	Date         string
	Began, Until Moment
}

// Approval says who approved a day.
type Approval struct {
	Day    string `json:"day"`
	Made   Moment `json:"made"`
	Author string `json:"author"`
}

// Approvals returns those from one date to another, in order.
func (s *Store) Approvals(first, last string) ([]Approval, error) {
	approvals := []Approval{}
	err := s.db.Select(&approvals, "SELECT day, made, "+selectAuthor+" FROM approved_days WHERE day BETWEEN ? AND ? ORDER BY day", first, last)
	return approvals, err
}

// ApproveDays locks consecutive days, and logs that. It refuses while the desk could still change them.
func (s *Store) ApproveDays(days []Day, by Actor, at time.Time) error {
	first, last, settled := days[0], days[len(days)-1], at.Add(-settling)
	if last.Until.After(settled) {
		return Locked(fmt.Sprintf("%s has not ended; a period can be approved from %.0f minutes after its end", last.Date, settling.Minutes()))
	}
	return s.transact(func(tx *sqlx.Tx) error {
		var name string
		err := found(tx.Get(&name, `SELECT name FROM records AS r JOIN people ON people.id = person WHERE kind = 'in' AND time >= ?1 AND time < ?2
			AND NOT EXISTS (SELECT 1 FROM records WHERE person = r.person AND (time, rowid) > (r.time, r.rowid) AND kind != 'void'
				AND (time <= ?3 OR via = 'administrator'))`, Moment{settled.Add(-ShiftSpan)}, last.Until, Moment{settled}))
		if err == nil {
			return Locked(fmt.Sprintf("the last shift of %s has not ended, or has only just; add its check-out, or approve later", name))
		}
		if !errors.Is(err, ErrNotFound) {
			return err
		}
		for _, d := range days {
			if _, err := tx.Exec("INSERT OR IGNORE INTO approved_days VALUES (?, ?, ?, ?, ?, ?)", d.Date, d.Began, d.Until, Moment{at}, by.Account, by.Via); err != nil {
				return err
			}
		}
		return addEntry(tx, by, DidApproveAttendance, first.Date, last.Date)
	})
}

// ReopenDays unlocks the days from one date to another, and logs that if any was locked.
func (s *Store) ReopenDays(first, last string, by Actor) error {
	return s.transact(func(tx *sqlx.Tx) error {
		var days []string
		if err := tx.Select(&days, "DELETE FROM approved_days WHERE day BETWEEN ? AND ? RETURNING day", first, last); err != nil || len(days) == 0 {
			return err
		}
		return addEntry(tx, by, DidReopenAttendance, slices.Min(days), slices.Max(days))
	})
}

// approvedDayAt is SQL for the approved day in which a time lies, or NULL. No day has 26 hours.
func approvedDayAt(time string) string {
	return fmt.Sprintf("(SELECT day FROM approved_days WHERE began BETWEEN %[1]s - 26 * 3600000 AND %[1]s AND until > %[1]s)", time)
}

func checkNotApproved(tx *sqlx.Tx, at Moment) error {
	var day *string
	if err := tx.Get(&day, "SELECT "+approvedDayAt("?1"), at); err != nil || day == nil {
		return err
	}
	return lockedOn(*day)
}

// lockedRecord lies in an approved day, or ends a shift that began in one.
type lockedRecord struct {
	Day, ID, Person string
	Kind            Kind
	Time            int64
	Corrections     int
	// Closes means that it ends a shift, and Open that the desk could still end its own.
	Closes, Open bool
}

var selectLocked = `WITH theirs AS (
		SELECT id, person, kind, time, lag(time) OVER w AS previous,
			ifnull(kind = 'out' AND lag(kind) OVER w = 'in' AND time - lag(time) OVER w <= ?3, 0) AS closes,
			kind = 'in' AND lead(time) OVER w IS NULL AND time >= ?4 - ?3 AS open
		FROM records WHERE person IN (SELECT value FROM json_each(?1)) AND time >= ?2 AND kind != 'void'
		WINDOW w AS (PARTITION BY person ORDER BY time, rowid))
	SELECT * FROM (SELECT ifnull(iif(closes, ` + approvedDayAt("previous") + `, NULL), ` + approvedDayAt("time") + `) AS day,
		id, person, kind, time, (SELECT count(*) FROM corrections WHERE record = id) AS corrections, closes, open FROM theirs)
	WHERE day IS NOT NULL ORDER BY time, id`

// keepingApproved makes a change to some people's records from a time on, and fails if the approved days then read
// differently. Comparing them catches a record outside that would split, close or orphan a shift across their edge.
func keepingApproved(tx *sqlx.Tx, people []string, from time.Time, change func() error) error {
	args := []any{list(people), Moment{from.Add(-2 * ShiftSpan)}, ShiftSpan.Milliseconds(), now()}
	var before, after []lockedRecord
	if err := tx.Select(&before, selectLocked, args...); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	if err := tx.Select(&after, selectLocked, args...); err != nil {
		return err
	}
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	var days []string
	for _, rest := range [][]lockedRecord{before, after} {
		if len(rest) > 0 {
			days = append(days, rest[0].Day)
		}
	}
	if len(days) > 0 {
		return lockedOn(slices.Min(days))
	}
	return nil
}
