package attendance

import (
	"errors"
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // a small machine may have no time zone database

	"facelive/internal/base/calendar"
	"facelive/internal/store"
)

// Book is a store's records, in one time zone.
type Book struct {
	Store *store.Store
	Zone  *time.Location

	only map[string]bool // the people whom it shows, or nil for everyone
}

// Open returns the book in the named time zone. An empty name means the kiosk's own.
func Open(s *store.Store, zone string) (b Book, err error) {
	if zone == "" {
		zone, err = s.Setting(store.Zone)
		if err != nil {
			return b, err
		}
	}
	b = Book{Store: s, Zone: time.Local}
	if zone != "" {
		b.Zone, err = time.LoadLocation(zone)
		if err != nil {
			return b, Mistake(fmt.Sprintf("there is no time zone %q; write it like Europe/Berlin", zone))
		}
	}
	return b, nil
}

// Mistake is something that a user typed wrongly.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// Period is some whole days.
type Period struct{ From, Until time.Time }

// Period reads the first and the last day. Either may be empty, for no limit.
func (b Book) Period(first, last string) (p Period, err error) {
	p = Period{time.Unix(0, 0), time.Date(9000, 1, 1, 0, 0, 0, 0, b.Zone)}
	var errFirst, errLast error
	if first != "" {
		p.From, errFirst = b.startOf(first, 0)
	}
	if last != "" {
		p.Until, errLast = b.startOf(last, 1)
	}
	err = errors.Join(errFirst, errLast)
	if err == nil && !p.From.Before(p.Until) {
		err = Mistake("the first day is after the last")
	}
	return p, err
}

func (b Book) startOf(text string, daysLater int) (time.Time, error) {
	start, err := calendar.StartOf(text, daysLater, b.Zone)
	if err != nil {
		return start, Mistake(err.Error())
	}
	return start, nil
}

func (p Period) holds(t time.Time) bool { return !t.Before(p.From) && t.Before(p.Until) }

// Only returns the book of one person, by either of their ids or their name, and of one group. Either may be empty.
func (b Book) Only(person, group string) (Book, error) {
	if person == "" && group == "" {
		return b, nil
	}
	members, err := b.Store.Members()
	if err != nil {
		return b, err
	}
	outside := func(m store.Member) bool { return group != "" && store.NameKey(m.Group) != store.NameKey(group) }
	if group != "" && len(slices.DeleteFunc(slices.Clone(members), outside)) == 0 {
		return b, Mistake(fmt.Sprintf("nobody is in the group %q", group))
	}
	if person != "" {
		if members, err = b.find(members, person); err != nil {
			return b, err
		}
	}
	b.only = map[string]bool{}
	for _, m := range slices.DeleteFunc(members, outside) {
		b.only[m.Person] = true
	}
	return b, nil
}

// find returns the one member whom a text means.
func (b Book) find(members []store.Member, text string) ([]store.Member, error) {
	heir, err := b.Store.Heir(text)
	members = slices.DeleteFunc(members, func(m store.Member) bool {
		return m.Person != heir && (m.Badge == "" || store.BadgeKey(m.Badge) != store.BadgeKey(text)) && store.NameKey(m.Name) != store.NameKey(text)
	})
	switch {
	case err != nil:
	case len(members) == 0:
		err = Mistake(fmt.Sprintf("nobody has the name or the id %q", text))
	case len(members) > 1:
		err = Mistake(fmt.Sprintf("%q can be %d people; give an id that only one has", text, len(members)))
	}
	return members, err
}

func (b Book) hides(person string) bool { return b.only != nil && !b.only[person] }

// Records returns a period's records.
func (b Book) Records(p Period) ([]store.Record, error) {
	records, err := b.Store.Records(p.From, p.Until)
	for i := range records {
		records[i].Time.Time = records[i].Time.In(b.Zone)
	}
	return slices.DeleteFunc(records, func(r store.Record) bool { return b.hides(r.Person) }), err
}

// Corrections returns those of a period's records, and of the check-outs after it that end its shifts. The newest is first.
func (b Book) Corrections(p Period) ([]store.Correction, error) {
	corrections, err := b.Store.Corrections(p.From, p.Until.Add(store.ShiftSpan))
	if err != nil {
		return nil, err
	}
	lastShifts, err := b.Shifts(Period{p.Until.Add(-store.ShiftSpan), p.Until}, p.Until)
	ends := map[string]bool{}
	for _, s := range lastShifts {
		if s.Out != nil {
			ends[s.Out.ID] = true
		}
	}
	for i := range corrections {
		for _, t := range []*store.Moment{&corrections[i].Made, &corrections[i].OldTime, &corrections[i].NewTime} {
			t.Time = t.In(b.Zone)
		}
	}
	return slices.DeleteFunc(corrections, func(c store.Correction) bool {
		return b.hides(c.Person) || !p.holds(c.OldTime.Time) && !p.holds(c.NewTime.Time) && !ends[c.Record]
	}), err
}

// Shifts returns the shifts that began in a period, with their check-outs even if those lie after it, by day and name.
func (b Book) Shifts(p Period, now time.Time) ([]Shift, error) {
	shifts, err := b.shiftsFrom(b.Store.Records, p, now)
	return byDayAndName(shifts), err
}

func (b Book) shiftsFrom(read func(from, until time.Time) ([]store.Record, error), p Period, now time.Time) ([]Shift, error) {
	records, err := read(p.From.Add(-store.ShiftSpan), p.Until.Add(store.ShiftSpan))
	return slices.DeleteFunc(pair(records, now, b.Zone), func(s Shift) bool { return b.hides(s.Person) || !p.holds(s.first().Time.Time) }), err
}

// Present returns the shifts of those who are in.
func (b Book) Present(now time.Time) ([]Shift, error) {
	shifts, err := b.RollCall(now)
	return slices.DeleteFunc(shifts, func(s Shift) bool { return s.Flag != StillIn }), err
}

// RollCall is like [Book.Present], but adds those of the last 24 hours who seem to have forgotten to check out, since they may not have.
func (b Book) RollCall(now time.Time) ([]Shift, error) {
	records, err := b.Store.Records(now.Add(-store.ShiftSpan), now.Add(time.Second))
	latest := map[string]string{}
	for _, r := range records {
		latest[r.Person] = r.ID
	}
	return byDayAndName(slices.DeleteFunc(pair(records, now, b.Zone), func(s Shift) bool {
		return b.hides(s.Person) || s.In == nil || s.In.ID != latest[s.Person]
	})), err
}

// Twice is the mistake of giving a time that the clocks showed twice.
type Twice struct{ First, Second time.Time }

func (t Twice) Error() string {
	return fmt.Sprintf("%s came twice, as the clocks went back; write %s or %s", t.First.Format(typedTime), t.First.Format(time.RFC3339), t.Second.Format(time.RFC3339))
}

func (t Twice) Unwrap() error { return Mistake(t.Error()) }

const typedTime = "2006-01-02T15:04"

// Moment reads a time on the kiosk's clock, or one with its own offset.
func (b Book) Moment(text string) (store.Moment, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return store.Moment{Time: t}, nil
	}
	t, err := time.ParseInLocation(typedTime, text, b.Zone)
	switch {
	case err != nil:
		return store.Moment{}, Mistake(fmt.Sprintf("%q is no time; write it like 2026-03-31T08:30", text))
	case t.Format(typedTime) != text:
		return store.Moment{}, Mistake(text + " never was: the clocks went forward then")
	}
	for _, step := range []time.Duration{time.Hour / 2, time.Hour, 2 * time.Hour} {
		for _, first := range []time.Time{t.Add(-step), t} {
			if second := first.Add(step); first.Format(typedTime) == second.Format(typedTime) {
				return store.Moment{}, Twice{first, second}
			}
		}
	}
	return store.Moment{Time: t}, nil
}
