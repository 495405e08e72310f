package cameras

import (
	"context"
	"errors"
	"time"

	"facelive/internal/base/jobs"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/recognize"
)

// saveEvery is the most of a stay's length that a crash can lose.
const saveEvery = 2 * time.Second

type trackKey struct {
	camera string
	track  int
}

// recorder holds the sightings of living tracks.
type recorder struct {
	*Hub
	open   map[trackKey]string
	tidied time.Time
}

// Record stores the sightings of the cameras that watch, and lets old ones expire, until the events
// end. A track is stored as soon as it has a verdict, now and then while it lasts, and when it ends.
// A picture's sighting ends when it becomes a fixture.
func (h *Hub) Record(events <-chan Event) {
	r := &recorder{Hub: h, open: map[trackKey]string{}}
	defer h.Stored.close()
	r.expire(time.Now())
	for hourly, often := time.Tick(time.Hour), time.Tick(saveEvery); ; {
		select {
		case now := <-hourly:
			r.expire(now)
		case <-h.expiry:
			r.expire(time.Now())
		case <-often:
			if len(events) == 0 { // or a track could be stored ahead of its earlier events
				r.extend()
				r.tidy(time.Now())
			}
		case e, more := <-events:
			if !more {
				r.tidyAll()
				return
			}
			if worthStoring(e) {
				r.record(e)
			}
			if e.Kind == pipeline.Ended || e.Track.Fixture {
				delete(r.open, trackKey{e.Camera, e.Track.ID})
			}
			h.Stored.publish(e)
		}
	}
}

func worthStoring(e Event) bool {
	const fleeting = 500 * time.Millisecond
	v := e.Track.Verdict
	if e.Track.Fixture {
		return false
	}
	if v.Status == recognize.Undecided {
		return (e.Kind == pipeline.Ended || e.Track.Picture) && e.To.Sub(e.From) >= fleeting
	}
	return !v.Dismissed && (e.Kind == pipeline.Changed || e.Kind == pipeline.Ended)
}

// keeps reports whether a camera's sightings are kept, with a name or with none.
func (h *Hub) keeps(role config.Role, named bool) bool {
	keep := h.Settings().Keep
	return role != config.KioskRole && (named && keep.Days > 0 || !named && keep.StrangerDays > 0)
}

func (r *recorder) record(e Event) {
	key := trackKey{e.Camera, e.Track.ID}
	// A verdict that is kept for no days still replaces the one before, and goes with it.
	kept := r.keeps(e.Role, e.Track.Verdict.Status == recognize.Known)
	if !kept {
		r.logFailure(e, r.dropVideo(e))
	}
	if !kept && r.open[key] == "" {
		return
	}
	// Another process may just have erased this face.
	err := r.library.Refresh(context.Background(), jobs.Silent)
	if r.erased.has(e.Track.Visit) {
		return
	}
	id, errSave := r.save(e, r.open[key])
	if errSave == nil {
		r.open[key] = id
	}
	if errSave == nil && !kept {
		errSave = r.library.Store.Expire(id)
	}
	r.logFailure(e, errors.Join(err, errSave))
}

func (r *recorder) logFailure(e Event, err error) {
	if err != nil {
		r.options.Log.Error("a sighting cannot be stored", "camera", e.Camera, "reason", err)
	}
}

// extend stores how long the faces in view have stayed, also those that have no verdict yet.
func (r *recorder) extend() {
	ends := map[string]time.Time{}
	for _, c := range r.Cameras() {
		for _, e := range c.analyst.inView() {
			id := r.open[trackKey{e.Camera, e.Track.ID}]
			switch {
			case e.Track.Fixture:
			case id != "":
				ends[id] = e.To
			case e.To.Sub(e.From) >= 2*saveEvery && !e.Track.Verdict.Dismissed:
				r.record(e)
			}
		}
	}
	if len(ends) > 0 {
		_ = r.library.Store.ExtendSightings(ends) // the track's end reports a disk that stays full
	}
}

func (h *Hub) save(e Event, id string) (_ string, err error) {
	t, pack := e.Track, h.library.Pack
	record := t.Record(e.Camera)
	faces := store.Faces{Network: pack.Network(), Pack: pack.Base(), Samples: t.Samples}
	if !e.Blur.Hides(t.Verdict.Status) {
		faces.Crops, err = history.Crops(t)
		if err != nil {
			return id, err
		}
	}
	return h.library.Store.SaveSighting(store.Sighting{
		ID: id, Visit: t.Visit, Camera: e.Camera, Track: t.ID, Start: e.From, End: e.To, Status: record.Status,
		Person: record.Person, Confidence: record.Confidence, Flaw: record.Flaw, Evidence: record.Evidence, Picture: t.Picture, Best: h.bestMoment(e),
	}, faces)
}

func (r *recorder) expire(now time.Time) {
	keep := r.Settings().Keep
	if err := r.library.Store.ExpireSightings(now.AddDate(0, 0, -int(keep.Days)), now.AddDate(0, 0, -int(keep.StrangerDays))); err != nil {
		r.options.Log.Error("old sightings cannot be removed", "reason", err)
	}
}

func (r *recorder) tidy(now time.Time) {
	if now.Sub(r.tidied) < 5*saveEvery {
		return
	}
	r.tidied = now
	if err := r.tidyClips(r.Settings().Keep, now); err != nil {
		r.options.Log.Error("old clips cannot be removed", "reason", err)
		r.tidied = now.Add(10 * time.Minute)
	}
}

// tidyAll leaves no video behind that was still waiting for a sighting.
func (r *recorder) tidyAll() {
	if err := r.tidyClips(r.Settings().Keep, time.Now().Add(time.Hour)); err != nil {
		r.options.Log.Error("old clips cannot be removed", "reason", err)
	}
}

// ErrTrackGone means that a track ended too long ago, or before a restart.
var ErrTrackGone = errors.New("that face has gone from view; if it was stored, name its sighting instead")

// AsSighting lets a track be corrected as any sighting is. It stores the track, and calls correct with
// its sighting and its crops. Where sightings are not kept, only what a decision needs stays.
func (c *Camera) AsSighting(track int, correct func(sighting string, crops []store.Photo) error) error {
	e, found := c.event(track)
	if !found {
		return ErrTrackGone
	}
	crops, err := history.Crops(e.Track)
	if err != nil {
		return err
	}
	s := c.hub.library.Store
	id, err := c.hub.save(e, "")
	if err != nil {
		return err
	}
	err = correct(id, crops)
	sighting, errSighting := s.Sighting(id)
	if errSighting == nil && !c.hub.keeps(e.Role, sighting.Person != nil) {
		err = errors.Join(err, s.Expire(id))
	}
	return err
}
