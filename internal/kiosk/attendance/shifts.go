// Package attendance turns a kiosk's records into shifts, roll calls and sheets.
package attendance

import (
	"cmp"
	"math"
	"slices"
	"time"

	"facelive/internal/base/names"
	"facelive/internal/store"
)

const (
	// longestShift is how long after checking in somebody still counts as present. It allows
	// a night shift of twelve hours. After it, they are taken to have forgotten to check out.
	longestShift = 13 * time.Hour
	// longestDay replaces longestShift within one calendar day, where a long shift is likelier than a new one.
	longestDay = 18 * time.Hour
	// longestBreak is the most that an Out and the next In can lie apart and be a break.
	longestBreak = 3 * time.Hour
)

// Flag says what is odd about a shift.
type Flag string

// The flags.
const (
	StillIn    Flag = "still in"
	NoCheckOut Flag = "no check-out"
	NoCheckIn  Flag = "no check-in"
	Long       Flag = "very long"
)

// Shift is a check-in and its check-out. Either may be missing, and is never invented.
type Shift struct {
	// Day is the date on which it began.
	Day    string        `json:"day"`
	Person string        `json:"person"`
	Name   string        `json:"name"`
	Badge  string        `json:"id"`
	Group  string        `json:"group"`
	In     *store.Record `json:"in"`
	Out    *store.Record `json:"out"`
	// Hours is Worked, rounded to a hundredth, so it is not for adding up. It is nil if In or Out is.
	Hours *float64 `json:"hours"`
	// Worked is the time that really passed, across any clock change.
	Worked Seconds `json:"seconds"`
	// Break is the one that this shift follows, if any.
	Break Seconds `json:"break_seconds"`
	Flag  Flag    `json:"flag"`
}

// Seconds is a length of time that is never rounded.
type Seconds float64

func (s Seconds) hours() float64 { return float64(s) / 3600 }

func between(a, b *store.Record) Seconds { return Seconds(b.Time.Sub(a.Time.Time).Seconds()) }

func (s Shift) first() *store.Record { return cmp.Or(s.In, s.Out) }

func (s Shift) corrected() bool {
	return s.In != nil && s.In.Corrected || s.Out != nil && s.Out.Corrected
}

func (s Shift) needsAttention() bool { return s.Flag != "" && s.Flag != StillIn }

// stillIn reports whether somebody who checked in at one time is taken to be there at another.
func stillIn(in, at time.Time, zone *time.Location) bool {
	passed := at.Sub(in)
	return passed <= longestShift || passed <= longestDay && day(in, zone) == day(at, zone)
}

func day(t time.Time, zone *time.Location) string { return t.In(zone).Format(time.DateOnly) }

// Likely returns what somebody who comes to the kiosk most likely wants, given their last record.
func Likely(last store.Record, now time.Time, zone *time.Location) store.Kind {
	if last.Kind == store.In && stillIn(last.Time.Time, now, zone) {
		return store.Out
	}
	return store.In
}

// pair turns records into shifts, both in order of time. The shifts point into the records, whose times it puts in the zone.
func pair(records []store.Record, now time.Time, zone *time.Location) []Shift {
	shifts, latest := make([]Shift, 0, len(records)/2), map[string]int{}
	for n := range records {
		r := &records[n]
		r.Time.Time = r.Time.In(zone)
		var last Shift
		i, seen := latest[r.Person]
		if seen {
			last = shifts[i]
		}
		if r.Kind == store.Out && last.Flag == NoCheckOut && r.Time.Sub(last.In.Time.Time) <= store.ShiftSpan {
			shifts[i].close(r, zone)
			continue
		}
		s := Shift{Day: day(r.Time.Time, zone), Person: r.Person, Name: r.Name, Badge: r.Badge, Group: r.Group, Out: r, Flag: NoCheckIn}
		if r.Kind == store.In {
			s.In, s.Out, s.Flag = r, nil, NoCheckOut
			if last.Out != nil && r.Time.Sub(last.Out.Time.Time) <= longestBreak {
				s.Break = between(last.Out, r)
			}
		}
		latest[r.Person] = len(shifts)
		shifts = append(shifts, s)
	}
	for _, i := range latest {
		if shifts[i].Flag == NoCheckOut && stillIn(shifts[i].In.Time.Time, now, zone) {
			shifts[i].Flag = StillIn
		}
	}
	return shifts
}

// byDayAndName sorts shifts, and returns them.
func byDayAndName(shifts []Shift) []Shift {
	keys := map[string]string{}
	for _, s := range shifts {
		if _, known := keys[s.Person]; !known {
			keys[s.Person] = names.Order(s.Name)
		}
	}
	slices.SortStableFunc(shifts, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(keys[a.Person], keys[b.Person]), cmp.Compare(a.Person, b.Person))
	})
	return shifts
}

func (s *Shift) close(out *store.Record, zone *time.Location) {
	s.Out, s.Flag, s.Worked = out, "", between(s.In, out)
	s.Hours = new(math.Round(100*s.Worked.hours()) / 100)
	if !stillIn(s.In.Time.Time, out.Time.Time, zone) {
		s.Flag = Long
	}
}
