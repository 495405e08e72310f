package notify

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/recognize"
)

// Announcer tells of each visit's arrival and departure. It is slower than the cameras, since a
// notice, unlike a label, cannot be taken back.
type Announcer struct {
	Settings func() config.Config
	// Verdicts returns the latest on a visit's tracks.
	Verdicts func(camera, visit string) []recognize.Verdict
	// Sighting returns the id under which a visit's track is stored, or nothing.
	Sighting func(visit string, track int) string
	Tell     func(Notice)

	open []*announcement
}

// announcement is a visit that has not ended, and how much of it has been told.
type announcement struct {
	first      cameras.Event
	to         time.Time // when they were last seen
	away, told bool
	nearName   bool // its face is much like an enrolled person's
	sighting   *string
}

func (v *announcement) known() bool { return v.first.Track.Verdict.Status == recognize.Known }

func who(e cameras.Event) string { return cmp.Or(e.Track.Verdict.Person, e.Track.Visit) }

// Run follows events until their channel is closed, and then ends every visit.
func (a *Announcer) Run(events <-chan cameras.Event) {
	for ticks := time.Tick(250 * time.Millisecond); ; {
		select {
		case now := <-ticks:
			a.tick(now)
		case e, more := <-events:
			if !more {
				a.tick(time.Now().Add(seconds(a.Settings().Visits.GapSeconds)))
				return
			}
			a.observe(e)
		}
	}
}

func (a *Announcer) find(camera, whom string) *announcement {
	if i := slices.IndexFunc(a.open, func(v *announcement) bool { return v.first.Camera == camera && who(v.first) == whom }); i >= 0 {
		return a.open[i]
	}
	return nil
}

func (a *Announcer) observe(e cameras.Event) {
	if stranger := a.find(e.Camera, e.Track.Visit); stranger != nil && (e.Track.Verdict.Status == recognize.Known || e.Track.Verdict.Dismissed) {
		stranger.to = e.To // they were no stranger after all
		a.end(stranger)
	}
	v := a.find(e.Camera, who(e))
	switch {
	case e.Kind == cameras.Arrived && v == nil:
		v = &announcement{first: e}
		a.open = append(a.open, v)
		if v.known() {
			a.arrive(v)
		}
	case e.Kind == cameras.Arrived:
		v.away = false
	case e.Kind == cameras.Departed && v != nil:
		v.away, v.to = true, e.To
	}
}

func seconds(n uint16) time.Duration { return time.Duration(n) * time.Second }

func (a *Announcer) tick(now time.Time) {
	settings := a.Settings()
	for _, v := range slices.Clone(a.open) {
		over := v.away && now.Sub(v.to) >= seconds(settings.Visits.GapSeconds)
		if !v.told && a.isStranger(v, now.Sub(v.first.From), over, settings) {
			a.arrive(v)
		}
		if over {
			a.end(v)
		}
	}
}

const (
	// plainAfter gives a resident whose first views were poor the time for better ones.
	plainAfter = 3 * time.Second
	// nearName is the confidence from which a face with no name may well get one.
	nearName = 0.05
)

// isStranger reports whether a visit with no name is due to be reported. Its leaving is no reason, since they may only have looked away.
func (a *Announcer) isStranger(v *announcement, age time.Duration, over bool, settings config.Config) bool {
	verdicts := a.Verdicts(v.first.Camera, v.first.Track.Visit)
	v.nearName = v.nearName && len(verdicts) == 0 || slices.ContainsFunc(verdicts, func(latest recognize.Verdict) bool { return latest.Confidence >= nearName })
	unknown := slices.ContainsFunc(verdicts, func(latest recognize.Verdict) bool { return latest.Status == recognize.Unknown })
	if over || age >= seconds(settings.Visits.StrangerSeconds) {
		return unknown || !v.nearName || v.first.Track.Verdict.Status == recognize.Unknown
	}
	return unknown && !v.nearName && age >= plainAfter && !settings.IsFixed("visits.stranger_seconds")
}

func (a *Announcer) arrive(v *announcement) {
	if id := a.Sighting(v.first.Track.Visit, v.first.Track.ID); id != "" {
		v.sighting = &id
	}
	v.told = true
	a.Tell(v.notice(PersonArrived, StrangerArrived, nil))
}

func (a *Announcer) end(v *announcement) {
	a.open = slices.DeleteFunc(a.open, func(other *announcement) bool { return other == v })
	if v.told {
		a.Tell(v.notice(PersonDeparted, StrangerDeparted, new(tidy(v.to))))
	}
}

func (v *announcement) notice(ofPerson, ofStranger Type, to *time.Time) Notice {
	e, r := v.first, v.first.Track.Record("")
	data := Visit{Visit: r.Visit, Camera: e.Camera, Track: r.Track, Person: r.Person, Name: r.Name, From: tidy(e.From), To: to, Sighting: v.sighting}
	n := Notice{ID: uuid.NewString(), Type: ofStranger, Time: *cmp.Or(to, &data.From), Camera: e.Camera, Person: e.Track.Verdict.Person, Name: e.Track.Verdict.Name}
	if v.known() {
		n.Type, data.Confidence = ofPerson, &r.Confidence
	}
	n.Data = data
	return n
}

func tidy(t time.Time) time.Time { return t.UTC().Round(time.Millisecond) }
