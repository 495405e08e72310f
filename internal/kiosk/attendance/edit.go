package attendance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"facelive/internal/store"
)

// Editor corrects records by hand.
type Editor struct {
	book   Book
	by     store.Actor
	reason string
	now    time.Time
}

// Edit returns an editor whose corrections have an author and a reason.
func (b Book) Edit(by store.Actor, reason string, now time.Time) (Editor, error) {
	const longestReason = 1000
	reason = strings.TrimSpace(reason)
	if reason == "" || len(reason) > longestReason {
		return Editor{}, Mistake(fmt.Sprintf("give a reason, of at most %d bytes", longestReason))
	}
	return Editor{b, by, reason, now}, nil
}

// End is one end of a shift as it should be: a record to keep, a record with a new time, or only a time for a new record.
type End struct {
	Record, Time string
	// Twice is first or second, for a time that the clocks showed twice.
	Twice string
}

// Wish is a shift as it should be. Either end may be nil.
type Wish struct{ In, Out *End }

// Misplaced is a mistake in one field of [Editor.Save]'s wishes, such as shifts.0.out.twice.
type Misplaced struct {
	Mistake
	Field string
}

func (m Misplaced) Unwrap() error { return m.Mistake }

func (e Editor) change(end End, kind store.Kind) (store.Change, error) {
	c := store.Change{Record: end.Record, Kind: kind, Via: "administrator"}
	if kind != store.In && kind != store.Out && kind != store.Void {
		return c, Mistake("kind must be in, out or void")
	}
	if end.Record == "" && (end.Time == "" || kind == store.Void) {
		return c, Mistake("give a time, and in or out")
	}
	if end.Time == "" {
		return c, nil
	}
	at, err := e.book.Moment(end.Time)
	if twice, ok := errors.AsType[Twice](err); ok {
		if chosen, ok := map[string]time.Time{"first": twice.First, "second": twice.Second}[end.Twice]; ok {
			at.Time, err = chosen, nil
		}
	}
	if err == nil && (at.After(e.now) || at.Year() < 2000) {
		err = Mistake("a record cannot lie in the future, or before 2000")
	}
	c.Time = &at
	return c, err
}

func (e Editor) amend(person string, changes []store.Change, check func(ids []string, before, after []store.Record) error) ([]string, error) {
	return e.book.Store.Amend(store.Amendment{Person: person, By: e.by, Reason: e.reason, Changes: changes, Check: check})
}

// Add makes one record, and returns its id. It refuses one on the wrong side of the lone record that it would complete.
func (e Editor) Add(person string, kind store.Kind, at string) (string, error) {
	c, err := e.change(End{Time: at}, kind)
	if err != nil {
		return "", err
	}
	ids, err := e.amend(person, []store.Change{c}, func(ids []string, _, after []store.Record) error {
		shifts := pair(after, e.now, e.book.Zone)
		for i := 1; i < len(shifts); i++ {
			a, b := shifts[i-1], shifts[i]
			if a.In == nil && b.Out == nil && a.Day == b.Day && (a.Out.ID == ids[0] || b.In.ID == ids[0]) {
				return outOfOrder(b.In, a.Out)
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

// Correct changes one record, whose time stays if none is given. It refuses to move one past the other end of its shift.
func (e Editor) Correct(id string, kind store.Kind, at string) error {
	c, err := e.change(End{Record: id, Time: at}, kind)
	if err != nil {
		return err
	}
	r, err := e.book.Store.Record(id)
	if err != nil {
		return err
	}
	_, err = e.amend(r.Person, []store.Change{c}, func(_ []string, before, after []store.Record) error {
		now := e.index(after)
		for _, s := range pair(before, e.now, e.book.Zone) {
			if s.Hours == nil || kind != r.Kind {
				continue
			}
			if in, out := now[s.In.ID], now[s.Out.ID]; out.Time.Before(in.Time.Time) {
				return outOfOrder(in, out)
			}
		}
		return nil
	})
	return err
}

func (e Editor) index(records []store.Record) map[string]*store.Record {
	byID := map[string]*store.Record{}
	for _, r := range records {
		r.Time.Time = r.Time.In(e.book.Zone)
		byID[r.ID] = &r
	}
	return byID
}

func stamp(r *store.Record) string { return r.Time.Format("2006-01-02 15:04") }

func outOfOrder(in, out *store.Record) Mistake {
	return Mistake(fmt.Sprintf("the Out at %s is not after its In at %s; a night shift ends on the next day", stamp(out), stamp(in)))
}

// Save makes some shifts of a person's as wished, and strikes out some records, all or nothing. A break is two
// shifts. It refuses unless each wish with two ends then is one shift, and no other shift has been broken up.
func (e Editor) Save(person string, wishes []Wish, void []string) error {
	var changes []store.Change
	named, ends := slices.Clone(void), make([][2]string, len(wishes)) // the ids of each wish's In and Out
	var added []*string                                               // for each change, where its id belongs
	for i, wish := range wishes {
		for side, end := range []*End{wish.In, wish.Out} {
			if end == nil {
				continue
			}
			kind := []store.Kind{store.In, store.Out}[side]
			c, err := e.change(*end, kind)
			if err != nil {
				return misplace(err, fmt.Sprintf("shifts.%d.%s", i, kind))
			}
			if ends[i][side] = end.Record; end.Record != "" {
				named = append(named, end.Record)
			}
			if c.Time != nil {
				changes, added = append(changes, c), append(added, &ends[i][side])
			}
		}
	}
	for _, id := range void {
		changes = append(changes, store.Change{Record: id, Kind: store.Void})
	}
	switch {
	case len(changes) == 0:
		return Mistake("nothing is changed")
	case slices.Contains(void, "") || len(slices.Compact(slices.Sorted(slices.Values(named)))) < len(named):
		return Mistake("give each record once, by its id")
	}
	_, err := e.amend(person, changes, func(ids []string, before, after []store.Record) error {
		for i, place := range added {
			*place = ids[i]
		}
		was := e.index(before)
		if slices.ContainsFunc(named, func(id string) bool { return was[id] == nil }) {
			return errChangedMeanwhile
		}
		if err := e.checkWishes(ends, after); err != nil {
			return err
		}
		return e.checkOthers(append(named, ids...), before, after)
	})
	return err
}

const errChangedMeanwhile = Mistake("these records have been changed meanwhile; close this, and open the day again")

func misplace(err error, field string) error {
	if twice, ok := errors.AsType[Twice](err); ok {
		return Misplaced{Mistake(twice.First.Format("15:04 on 2006-01-02") + " came twice, as the clocks went back; choose the first or the second"), field + ".twice"}
	}
	return Misplaced{Mistake(err.Error()), field + ".time"}
}

// partners returns, for each end of a whole shift, the other.
func (e Editor) partners(records []store.Record) map[string]string {
	other := map[string]string{}
	for _, s := range pair(records, e.now, e.book.Zone) {
		if s.Hours != nil {
			other[s.In.ID], other[s.Out.ID] = s.Out.ID, s.In.ID
		}
	}
	return other
}

func (e Editor) checkWishes(ends [][2]string, after []store.Record) error {
	records, other := e.index(after), e.partners(after)
	var overlap error
	for i, ids := range ends {
		in, out, field := records[ids[0]], records[ids[1]], fmt.Sprintf("shifts.%d.out.time", i)
		switch {
		case in != nil && in.Kind != store.In, out != nil && out.Kind != store.Out:
			return errChangedMeanwhile
		case in == nil || out == nil || other[in.ID] == out.ID:
		case !out.Time.After(in.Time.Time):
			return Misplaced{outOfOrder(in, out), field}
		case out.Time.Sub(in.Time.Time) > store.ShiftSpan:
			return Misplaced{Mistake(fmt.Sprintf("the Out at %s is over 24 hours after its In at %s", stamp(out), stamp(in))), field}
		case overlap == nil: // a mistake in a later wish may be what causes it
			overlap = Misplaced{Mistake(fmt.Sprintf("another record lies between %s and %s; shifts cannot overlap", stamp(in), stamp(out))), field}
		}
	}
	return overlap
}

// checkOthers refuses to part a shift that was not mentioned.
func (e Editor) checkOthers(mentioned []string, before, after []store.Record) error {
	was, is := e.partners(before), e.partners(after)
	for _, r := range before {
		if other := was[r.ID]; other != "" && other != is[r.ID] && !slices.Contains(mentioned, r.ID) && !slices.Contains(mentioned, other) {
			return Mistake(fmt.Sprintf("that lies within the shift that began at %s; shifts cannot overlap", stamp(&r)))
		}
	}
	return nil
}
