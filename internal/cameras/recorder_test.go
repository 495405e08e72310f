package cameras

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/detect"
	"facelive/internal/base/jobs"
	"facelive/internal/config"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history"
	"facelive/internal/people"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/models"
	"facelive/recognize"
)

var grace, eileen = assets.GraceHopper, assets.EileenCollins

// door is a camera in a home where Wilhelmina is enrolled, with Grace's portrait.
type door struct {
	Library *gallery.Library
	Keep    config.Keep
	Blur    overlay.Blur
	t       *testing.T
	dir     string
	person  store.Person
}

// described is that portrait, ready to store. Describing it is most of the set-up's cost.
var described []store.Photo

func newDoor(t *testing.T) door {
	dir := t.TempDir()
	library := gallery.New(testkit.Store(t, dir), testkit.Pack(t, testkit.PackName()))
	if described == nil {
		enroller, err := enroll.New(t.Context(), library, enroll.Options{}, jobs.Silent)
		require.NoError(t, err)
		offer := enroller.Read(t.Context(), store.Person{}, testkit.File(t, t.TempDir(), "grace.jpg", grace))
		require.NoError(t, offer.Err)
		described = offer.Photos
	}
	person, err := library.Store.Enrol(store.Enrolment{Person: store.Person{Name: "Wilhelmina"}, Photos: described, Network: library.Pack.Network()})
	require.NoError(t, err)
	return door{library, config.Default().Keep, overlay.BlurNone, t, dir, person}
}

// see returns the events of a portrait's visit. The last is its end.
func (d door) see(portrait []byte) (events []Event) {
	require.NoError(d.t, d.Library.Update(d.t.Context(), jobs.Silent))
	rule, err := d.Library.Pack.Rule(recognize.Fused, recognize.Normal)
	require.NoError(d.t, err)
	if d.Library.Pack.Name() == models.Classic { // its own rule seldom dares a name
		rule = recognize.Rule{Method: recognize.PML, Weights: map[string]float64{"score": 100, "bias": -40}, Bar: 3}
	}
	began := time.Now().Add(-time.Minute)
	p := pipeline.New(d.Library.Pack, d.Library.Gallery, pipeline.Options{Rule: rule, Limits: detect.Limits{MinFace: 56}, KeepCrops: true}, func(e pipeline.Event) {
		events = append(events, Event{Event: e, Camera: "door", From: began.Add(e.Track.Start), To: began.Add(e.Track.End)})
	})
	require.NoError(d.t, testkit.Clip(testkit.Stand(portrait, 240, 0, 800*time.Millisecond)).Frames(p.Feed))
	p.Flush()
	require.NotEmpty(d.t, events)
	return events
}

func (d door) verdict(portrait []byte) recognize.Verdict {
	events := d.see(portrait)
	return events[len(events)-1].Track.Verdict
}

// record returns all sightings, newest first, once the events are stored.
func (d door) record(events ...Event) []store.Sighting {
	channel := make(chan Event, len(events))
	for _, e := range events {
		e.Blur = d.Blur
		channel <- e
	}
	close(channel)
	hub := NewHub(d.Library, Options{Settings: config.Config{Keep: d.Keep}, Log: slog.New(slog.NewTextHandler(d.t.Output(), nil))})
	defer hub.Close()
	hub.Record(channel)
	sightings, err := d.Library.Store.Sightings(store.SightingFilter{Limit: 100})
	require.NoError(d.t, err)
	return sightings
}

func (d door) review(id string, kind store.DecisionKind, someone store.Person) {
	_, err := people.New(d.Library, history.New(d.Library), "test").Correct(d.t.Context(), people.Correction{Kind: kind, Sighting: id, Person: someone})
	require.NoError(d.t, err)
}

func (d door) photos() map[string]int {
	everyone, err := d.Library.Store.People()
	require.NoError(d.t, err)
	photos := map[string]int{}
	for _, p := range everyone {
		photos[p.Name] = p.Photos
	}
	return photos
}

func TestAPicturesSightingEndsWhenItBecomesAFixture(t *testing.T) {
	d := newDoor(t)
	visit := d.see(grace)
	picture := visit[len(visit)-1]
	picture.Kind, picture.Track.Picture = pipeline.Changed, true
	fixture := picture
	fixture.Kind, fixture.Track.Fixture, fixture.To = pipeline.Ended, true, picture.To.Add(time.Hour)
	again := fixture
	again.Track.ID, again.Track.Visit = 2, "another"
	sightings := d.record(visit[len(visit)-2], picture, fixture, again)
	require.Len(t, sightings, 1)
	assert.True(t, sightings[0].Picture)
	assert.WithinDuration(t, picture.To, sightings[0].End, time.Second)
}

func TestAVisitIsOneSightingWithItsBestCropAndEnrolsNobody(t *testing.T) {
	d := newDoor(t)
	visit := d.see(grace)
	d.record(visit...)
	sightings := d.record(d.see(eileen)...)
	require.Len(t, sightings, 2)
	assert.Nil(t, sightings[0].Name)
	known := sightings[1]
	assert.Equal(t, new("Wilhelmina"), known.Name)
	assert.Positive(t, known.Evidence.Best.Votes)
	assert.Equal(t, map[string]int{"Wilhelmina": 1}, d.photos())

	track, best := visit[len(visit)-1].Track, 0
	assert.InDelta(t, (track.End - track.Start).Seconds(), known.End.Sub(known.Start).Seconds(), 0.002)
	for i, sample := range track.Samples {
		if sample.Quality > track.Samples[best].Quality {
			best = i
		}
	}
	crops, err := d.Library.Store.Crops(known.ID)
	require.NoError(t, err)
	assert.Equal(t, track.Crops[best].Detection, crops[0].Detection)
	picture, err := capture.DecodePhoto(crops[0].Crop)
	require.NoError(t, err)
	assert.Equal(t, track.Crops[best].Picture.Width, picture.Width)
}

func TestSightingsExpireAfter30DaysAndStrangersAfter7(t *testing.T) {
	d := newDoor(t)
	visit := d.see(grace)
	var events []Event
	for i, hours := range []int{7*24 - 2, 7*24 + 2, 30*24 - 2, 30*24 + 2} {
		for j, verdict := range []recognize.Verdict{visit[len(visit)-1].Track.Verdict, {Status: recognize.Unknown}} {
			e := visit[len(visit)-1]
			e.Camera = fmt.Sprint(verdict.Status, i)
			e.Track.Verdict, e.Track.Visit, e.To = verdict, fmt.Sprint(i, j), time.Now().Add(-time.Duration(hours)*time.Hour)
			e.From = e.To.Add(-time.Second)
			events = append(events, e)
		}
	}
	require.Len(t, d.record(events...), 8)
	var left []string
	for _, v := range d.record() {
		left = append(left, v.Camera)
	}
	assert.ElementsMatch(t, []string{"known0", "known1", "known2", "unknown0"}, left)
}

func TestWhatIsBlurredOrKeptForNoDaysIsNotStored(t *testing.T) {
	d := newDoor(t)
	known, stranger := d.see(grace), d.see(eileen)
	d.Keep = config.Keep{}
	assert.Empty(t, d.record(known...))

	d.Keep.Days = 1
	lapsed := known[len(known)-1]
	lapsed.Track.Verdict = recognize.Verdict{Status: recognize.Unknown}
	assert.Empty(t, d.record(append(slices.Clone(known[:len(known)-1]), lapsed)...), "a name that was taken back")

	d.Keep.StrangerDays, d.Blur = 1, "strangers"
	sightings := d.record(slices.Concat(known, stranger)...)
	require.Len(t, sightings, 2)
	assert.False(t, sightings[0].HasCrop)
	assert.True(t, sightings[1].HasCrop)
}

func TestCorrectAddsTheFaceAndRaisesTheLikeness(t *testing.T) {
	d := newDoor(t)
	seen := d.record(d.see(grace)...)[0]
	d.review(seen.ID, store.Confirmed, store.Person{})
	assert.Greater(t, d.photos()["Wilhelmina"], 1)
	assert.Greater(t, d.verdict(grace).Evidence.Best.Similarity, seen.Evidence.Best.Similarity)

	d.review(seen.ID, store.Refused, store.Person{})
	assert.Equal(t, 1, d.photos()["Wilhelmina"], "a second review undoes the first")
}

func TestSomeoneElseGivesLaterVisitsThatName(t *testing.T) {
	d := newDoor(t)
	d.review(d.record(d.see(grace)...)[0].ID, store.Named, store.Person{Name: "Grace"})
	assert.Equal(t, "Grace", d.verdict(grace).Name)
}

func TestNotThisPersonOutlastsItsSighting(t *testing.T) {
	d := newDoor(t)
	id := d.record(d.see(grace)...)[0].ID
	d.review(id, store.Refused, store.Person{})
	require.NoError(t, d.Library.Store.ExpireSightings(time.Now(), time.Now()))
	require.Empty(t, d.record())
	assert.Equal(t, recognize.Unknown, d.verdict(grace).Status)
}

func TestNotAPersonIsNeverStoredAgain(t *testing.T) {
	d := newDoor(t)
	d.review(d.record(d.see(eileen)...)[0].ID, store.Dismissed, store.Person{})
	assert.Len(t, d.record(d.see(eileen)...), 1)
	assert.Equal(t, "Wilhelmina", d.verdict(grace).Name)
}

func TestErasingAPersonLeavesNothingInTheFiles(t *testing.T) {
	d := newDoor(t)
	visit := d.see(grace)
	id := d.record(visit...)[0].ID
	d.record(d.see(eileen)...) // whose evidence speaks of her
	crops, err := d.Library.Store.Crops(id)
	require.NoError(t, err)
	d.review(id, store.Confirmed, store.Person{})
	photos, err := d.Library.Store.PhotoIDs(d.person.ID)
	require.NoError(t, err)
	for _, id := range photos {
		photo, err := d.Library.Store.Photo(id)
		require.NoError(t, err)
		crops = append(crops, photo)
	}
	traces := func() (found int) {
		paths, _ := filepath.Glob(filepath.Join(d.dir, "*"))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			found += bytes.Count(data, []byte("ilhelmina"))
			for _, c := range crops {
				for piece := range slices.Chunk(c.Crop[1000:len(c.Crop)-500], 500) { // past the header that all JPEGs share
					if len(piece) == 500 && bytes.Contains(data, piece) {
						found++
					}
				}
			}
		}
		return found
	}
	require.Greater(t, traces(), len(crops))

	require.NoError(t, d.Library.Store.Erase(d.person.ID, nil))
	assert.Len(t, d.record(visit...), 1, "events that were on their way bring nothing back")
	assert.Zero(t, traces())
}
