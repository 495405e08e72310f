package attendance

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"facelive/internal/store"
)

// Grid is a period by person and day.
type Grid struct {
	Days   []Column `json:"days"`
	People []Row    `json:"people"`
	Worked Seconds  `json:"seconds"`
	// Attention has the shifts that are flagged, but for those under way.
	Attention []Concern `json:"attention"`
}

// Column is a day of a [Grid].
type Column struct {
	Day      string          `json:"day"`
	Worked   Seconds         `json:"seconds"`
	Approval *store.Approval `json:"approval"`
}

// Row is a person in a [Grid].
type Row struct {
	Person  string  `json:"person"`
	Name    string  `json:"name"`
	Badge   string  `json:"id"`
	Group   string  `json:"group"`
	HasFace bool    `json:"has_face"`
	Worked  Seconds `json:"seconds"`
	// Cells has one for each day, which is nil if no shift began then.
	Cells []*Cell `json:"cells"`
}

// Cell sums up a person's shifts of one day.
type Cell struct {
	Worked Seconds `json:"seconds"`
	Break  Seconds `json:"break_seconds,omitempty"`
	// In and Out are the times of day at which the first began and the last ended.
	In        string `json:"in,omitempty"`
	Out       string `json:"out,omitempty"`
	Flag      Flag   `json:"flag,omitempty"`
	Corrected bool   `json:"corrected,omitempty"`
}

// Concern is a shift that needs attention.
type Concern struct {
	Day    string `json:"day"`
	Person string `json:"person"`
	Cell
}

func timeOfDay(r *store.Record) string {
	if r == nil {
		return ""
	}
	return r.Time.Format("15:04")
}

func cellOf(s Shift) Cell {
	return Cell{Worked: s.Worked, Break: s.Break, In: timeOfDay(s.In), Out: timeOfDay(s.Out), Flag: s.Flag, Corrected: s.corrected()}
}

func (c *Cell) add(later Cell) {
	c.Worked, c.Break, c.Out, c.Corrected = c.Worked+later.Worked, c.Break+later.Break, later.Out, c.Corrected || later.Corrected
	if c.Flag == "" {
		c.Flag = later.Flag
	}
}

// days returns those of a period, which may have so many.
func (b Book) days(p Period, most int) (days []store.Day, err error) {
	for began := p.From; began.Before(p.Until); began = days[len(days)-1].Until.Time {
		if len(days) == most {
			return nil, Mistake(fmt.Sprintf("give a first and a last day, of at most %d days in all", most))
		}
		date := day(began, b.Zone)
		until, err := b.startOf(date, 1)
		if err != nil {
			return nil, err
		}
		days = append(days, store.Day{Date: date, Began: store.Moment{Time: began}, Until: store.Moment{Time: until}})
	}
	return days, nil
}

func (b Book) columns(p Period) ([]Column, error) {
	const mostDays = 62
	days, err := b.days(p, mostDays)
	if err != nil {
		return nil, err
	}
	approvals, err := b.Store.Approvals(days[0].Date, days[len(days)-1].Date)
	columns := make([]Column, len(days))
	for i, d := range days {
		columns[i].Day = d.Date
		if len(approvals) > 0 && approvals[0].Day == d.Date {
			approvals[0].Made.Time = approvals[0].Made.In(b.Zone)
			columns[i].Approval, approvals = &approvals[0], approvals[1:]
		}
	}
	return columns, err
}

// Grid returns a row for everyone who is active or has a shift, in order of name.
func (b Book) Grid(p Period, now time.Time) (Grid, error) {
	columns, err := b.columns(p)
	if err != nil {
		return Grid{}, err
	}
	shifts, errShifts := b.shiftsFrom(b.Store.BareRecords, p, now)
	members, errMembers := b.Store.Members()
	people, errPeople := b.Store.People()
	if err := errors.Join(errShifts, errMembers, errPeople); err != nil {
		return Grid{}, err
	}
	theirs, hasFace := map[string][]*Shift{}, map[string]bool{}
	for i, s := range shifts {
		theirs[s.Person] = append(theirs[s.Person], &shifts[i])
	}
	for _, person := range people {
		hasFace[person.ID] = person.Photos > 0
	}
	g := Grid{Days: columns, People: []Row{}, Attention: []Concern{}}
	for _, m := range members {
		if !b.hides(m.Person) && (m.Active || len(theirs[m.Person]) > 0) {
			g.addRow(Row{Person: m.Person, Name: m.Name, Badge: m.Badge, Group: m.Group, HasFace: hasFace[m.Person]}, theirs[m.Person])
		}
	}
	return g, nil
}

func (g *Grid) addRow(row Row, shifts []*Shift) {
	row.Cells = make([]*Cell, len(g.Days))
	for _, s := range shifts {
		i, cell := slices.IndexFunc(g.Days, func(c Column) bool { return c.Day == s.Day }), cellOf(*s)
		if i < 0 { // the clocks went back across the period's first midnight
			i = 0
		}
		if s.needsAttention() {
			g.Attention = append(g.Attention, Concern{s.Day, s.Person, cell})
		}
		if row.Cells[i] == nil {
			row.Cells[i] = &cell
		} else {
			row.Cells[i].add(cell)
		}
		row.Worked += s.Worked
		g.Days[i].Worked += s.Worked
	}
	g.Worked += row.Worked
	g.People = append(g.People, row)
}

const mostApprovedAtOnce = 366

// Approve locks a period, for everyone.
func (b Book) Approve(p Period, by store.Actor, now time.Time) error {
	days, err := b.days(p, mostApprovedAtOnce)
	if err != nil {
		return err
	}
	return b.Store.ApproveDays(days, by, now)
}

// Reopen unlocks a period.
func (b Book) Reopen(p Period, by store.Actor) error {
	days, err := b.days(p, mostApprovedAtOnce)
	if err != nil {
		return err
	}
	return b.Store.ReopenDays(days[0].Date, days[len(days)-1].Date, by)
}
