package kiosk

import (
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"facelive/internal/kiosk/attendance"
	"facelive/internal/store"
)

// Greeting is a record that can still be changed from the screen.
type Greeting struct {
	// ID is the same from the offer to the end.
	ID string `json:"id"`
	// Record is empty until the record is on disk.
	Record string     `json:"record"`
	Name   string     `json:"name"`
	Kind   store.Kind `json:"kind"`
	Time   time.Time  `json:"time"`
	// Minutes is how long they have worked today.
	Minutes int `json:"minutes_today"`

	person, via string
	track       int
	// earlier is the record from within the cool-down that this only repeats. The greeting never changes that one.
	earlier store.Record
	// records are all that it has shown, since a second tap may name the one before.
	records []string
	// It gives way to the next face from kept, and ends at until.
	kept, until time.Time
}

// propose returns the greeting that a person is due. It writes nothing.
func (k *Kiosk) propose(person, via string) (*Greeting, error) {
	if err := k.library.Store.CheckFolder(); err != nil { // a repeated greeting writes nothing, and would not notice
		return nil, err
	}
	member, err := k.library.Store.Member(person)
	if err == nil && !member.Active {
		err = store.ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	now, zone := k.now(), k.options.Zone
	last, err := k.library.Store.LastRecord(person, now)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	g := &Greeting{ID: uuid.NewString(), Name: member.Name, Kind: attendance.Likely(last, now, zone), Time: now.In(zone), person: person, via: via}
	stayed := via == "face" && now.Sub(k.lingering[person]) < k.absence()
	if err == nil && (now.Sub(last.Time.Time) < k.options.Cooldown || stayed) {
		g.earlier, g.Kind, g.Time = last, last.Kind, last.Time.In(zone)
	}
	return g, nil
}

// offer sends a greeting to a scene's screens. It returns nil if there can be none.
func (k *Kiosk) offer(s *scene, desks []*desk, person string) *Greeting {
	v := &s.visitor
	g, err := k.propose(person, "face")
	if err != nil {
		k.fail(s, err)
		return nil
	}
	if v.offered && !v.missed && v.failed.IsZero() {
		k.log.Warn("a face is not recorded until a screen shows its greeting; is the kiosk's page hidden?", "camera", desks[0].place.Camera)
		v.missed = true
	}
	g.track, v.offered = v.track, true
	for _, d := range desks {
		d.on(recognised, k.now())
		d.greeting = g
	}
	return g
}

// fail deals with a face that could not be recorded.
func (k *Kiosk) fail(s *scene, err error) {
	if errors.Is(err, store.ErrNotFound) { // erased or deactivated, a moment ago
		s.visitor.refused = true
		return
	}
	if s.visitor.failed.IsZero() {
		k.log.Error("a check-in could not be stored", "reason", err)
	}
	s.visitor.failed, s.say = k.now(), "failed"
}

// Shown takes a screen's word that it shows the greeting that it was offered, and makes the record.
func (k *Kiosk) Shown(at Place, id string) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	switch d := k.desk(at); {
	case d.greeting == nil || d.greeting.ID != id:
		return Refusal("unsure")
	case d.state == offering:
		return k.confirm(d)
	}
	return nil // it has said so twice, or another screen was first
}

// confirm records what a desk is offering.
func (k *Kiosk) confirm(d *desk) error {
	g, s, now := d.greeting, k.scene(d.place.Camera), k.now()
	err := k.record(g)
	if err != nil {
		k.fail(s, err)
		for _, other := range k.desks {
			if other.greeting == g {
				other.on(timedOut, now)
			}
		}
		return Refusal("failed")
	}
	s.visitor.served = s.visitor.served || s.visitor.track == g.track && s.visitor.person == g.person
	d.settle(now)
	return nil
}

// record puts a greeting on disk, unless it is there already, and starts its time.
func (k *Kiosk) record(g *Greeting) error {
	// Another screen may have recorded them since the offer.
	fresh, err := k.propose(g.person, g.via)
	if err != nil {
		return err
	}
	if g.earlier = fresh.earlier; g.earlier.ID != "" {
		k.show(g, g.earlier)
	} else if err := k.add(g, fresh.Kind); err != nil {
		return err
	}
	now := k.now()
	for _, d := range k.desks { // only their latest greeting may change their records
		if d.greeting != nil && d.greeting.person == g.person {
			d.greeting.until = now
		}
	}
	k.lingering[g.person], g.kept, g.until = now, now.Add(leastGreeting), now.Add(greetingTime)
	return nil
}

func (k *Kiosk) add(g *Greeting, kind store.Kind) (err error) {
	r := store.Record{Person: g.person, Kind: kind, Time: store.Moment{Time: k.now()}, Via: g.via}
	r.ID, err = k.library.Store.AddRecord(r, "")
	if err == nil {
		k.log.Info("checked "+string(kind), "person", g.person, "via", g.via)
		k.show(g, r)
	}
	return err
}

// show makes a record the greeting's.
func (k *Kiosk) show(g *Greeting, r store.Record) {
	g.Record, g.Kind, g.Time, g.records = r.ID, r.Kind, r.Time.In(k.options.Zone), append(g.records, r.ID)
	g.Minutes = int(k.workedToday(g.person).Minutes())
}

// workedToday adds up a person's shifts that end today or are still open, so a night shift counts whole.
func (k *Kiosk) workedToday(person string) (worked time.Duration) {
	book, now := k.book, k.now().In(k.options.Zone)
	book.Zone = k.options.Zone
	year, month, day := now.Date()
	today := time.Date(year, month, day, 0, 0, 0, 0, book.Zone)
	shifts, _ := book.Shifts(attendance.Period{From: today.AddDate(0, 0, -1), Until: now.Add(time.Second)}, now) // a greeting can do without
	for _, s := range shifts {
		switch {
		case s.Person != person || s.In == nil:
		case s.Out != nil && !s.Out.Time.Before(today):
			worked += s.Out.Time.Sub(s.In.Time.Time)
		case s.Flag == attendance.StillIn:
			worked += now.Sub(s.In.Time.Time)
		}
	}
	return worked
}

// Choose changes the record that is being greeted. Void means "not me". Choosing the same twice is as once.
func (k *Kiosk) Choose(at Place, record string, kind store.Kind) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	d, now := k.desk(at), k.now()
	g := d.greeting
	switch {
	case d.state == greeting && slices.Contains(g.records, record):
	case kind == store.Void && d.struck != nil && slices.Contains(d.struck.records, record):
		return nil
	default:
		return Refusal("start_again")
	}
	switch kind {
	case store.Void:
		return k.strike(d)
	case g.Kind: // they agree, and the next person need not wait
		if now.After(g.kept) {
			g.until = now.Add(time.Second / 2)
		}
		return nil
	}
	err := k.change(g, kind)
	if err == nil {
		g.kept, g.until = now.Add(leastGreeting), now.Add(greetingTime)
	}
	return err
}

// change turns a greeting from in to out, or back.
func (k *Kiosk) change(g *Greeting, kind store.Kind) error {
	const reason = "changed at the kiosk"
	if g.Record == g.earlier.ID { // that was right when it was made
		return k.add(g, kind)
	}
	r, stored := store.Record{ID: g.Record, Kind: kind, Time: store.Moment{Time: g.Time}}, kind
	if kind == g.earlier.Kind { // they are back where they began, and a second record of that kind would break their shift
		r, stored = g.earlier, store.Void
	}
	err := k.library.Store.Correct(g.Record, stored, nil, reason)
	if err == nil {
		k.show(g, r)
	}
	return err
}

// strike answers "not me". The camera then leaves that name alone, even if it loses the face and finds it again.
func (k *Kiosk) strike(d *desk) error {
	g, s, now := d.greeting, k.scene(d.place.Camera), k.now()
	if g.Record != g.earlier.ID {
		if err := k.library.Store.Correct(g.Record, store.Void, nil, `"not me" at the kiosk`); err != nil {
			return err
		}
		delete(k.lingering, g.person)
	}
	if g.via == "face" {
		s.refused[g.person] = now
	}
	if s.visitor.track == g.track {
		s.visitor.served, s.visitor.refused = false, true
	}
	d.struck, g.until = g, now
	if d.place.Screen != "" {
		d.on(notMe, now)
	}
	return nil
}
