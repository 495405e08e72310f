package kiosk

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

var seeds = flag.Int("seeds", 12, "how many random days at the desk to go through")

// page is a screen that may be hidden, dead or cut off.
type page struct {
	at           Place
	hidden, dead bool
	asked        time.Time
	shows        Screen
}

func TestNoRecordWithoutItsGreeting(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h, random := newHall(t), rand.New(rand.NewPCG(seed, 1))
			h.options.Cooldown = time.Duration(random.IntN(2)) * 10 * time.Second
			at, other := tablet, tablet
			if seed%2 == 1 {
				at, other = wall, wall
			}
			other.Screen = "other"
			pages := []*page{{at: at}, {at: other}}[:1+seed/2%2]
			seen, greeted := map[string]bool{}, 0
			// check follows whatever a page, or else the camera, has done.
			check := func(by *page) {
				for _, who := range []pipeline.Face{h.ada, h.bob} {
					r, err := h.library.Store.LastRecord(who.Verdict.Person, h.now())
					if err != nil || seen[r.ID] || r.Via != "face" {
						continue
					}
					seen[r.ID] = true
					if by == nil {
						require.True(t, at.Fixed, "a screen's own camera recorded by itself")
						for _, p := range pages {
							require.GreaterOrEqual(t, h.now().Sub(p.asked), screenGone, "a record behind an open page")
						}
						continue
					}
					g := by.shows.Offer
					if g == nil {
						g = by.shows.Greeting
					}
					require.True(t, g != nil && g.Name == r.Name && !by.hidden, "%s is recorded at %+v", r.Name, by.shows)
					greeted++
				}
			}
			var faces []pipeline.Face
			for range 1000 {
				p := pages[random.IntN(len(pages))]
				switch n := random.IntN(200); {
				case n < 10:
					h.ada.Track, h.bob.Track = h.ada.Track+1, h.bob.Track+1
					stranger := pipeline.Face{Track: 5000 + h.ada.Track, Box: h.ada.Box}
					faces = [][]pipeline.Face{nil, {h.ada}, {h.bob}, {h.ada}, {h.bob}, {h.ada, h.bob}, {stranger}}[random.IntN(7)]
				case n < 13:
					h.frame.Time += time.Duration(random.IntN(12_000)) * time.Millisecond
				case n < 15:
					h.restart()
				case n < 21:
					p.hidden, p.dead, h.frozen = random.IntN(4) == 0, random.IntN(4) == 0, random.IntN(8) == 0
				case p.hidden || p.dead:
				case n < 27:
					require.NoError(t, h.Tap(p.at, []string{"pin", "erase", "enrol", "agree", "cancel", "cancel", "cancel"}[random.IntN(7)]))
				case n < 37 && p.shows.Greeting != nil:
					_ = h.Choose(p.at, p.shows.Greeting.Record, []store.Kind{store.In, store.Out, store.Void}[random.IntN(3)]) // it may be too late
					check(p)
				case n < 47 && p.shows.State == string(atPIN):
					require.NoError(t, h.CheckIn(p.at, "A1", "1234"))
				}
				h.look(at, faces...)
				check(nil)
				for _, p := range pages {
					if p.dead {
						continue
					}
					if p.shows.Offer != nil && !p.hidden && random.IntN(3) > 0 { // or else its word is late, or lost
						_ = h.Shown(p.at, p.shows.Offer.ID)
						check(p)
					}
					reply := h.Screen(p.at)
					check(nil)
					if p.asked = h.now(); random.IntN(5) > 0 { // or else the reply is lost
						p.shows = reply
					}
					if g := reply.Greeting; g != nil {
						r, err := h.library.Store.LastRecord(g.person, h.now())
						require.NoError(t, err)
						require.Equal(t, r.Kind, g.Kind, "a greeting without its record")
					}
				}
			}
			t.Log(greeted, "records were greeted")
		})
	}
}

func TestAnOfferIsNoRecord(t *testing.T) {
	h := newHall(t)
	for range 100 { // as for a hidden tab
		h.Screen(wall)
		h.look(wall, h.ada)
	}
	offer := h.Screen(wall).Offer
	require.NotNil(t, offer)
	h.restart()
	assert.Equal(t, Refusal("unsure"), h.Shown(wall, offer.ID))
	for range 90 {
		h.look(wall, h.ada)
	}
	assert.Empty(t, h.records(), "the page has time to come back")
	for range 20 {
		h.look(wall, h.ada)
	}
	assert.Equal(t, []string{"Ada in"}, h.records(), "but with none, the camera goes on recording")
	h.restart()
	assert.NotNil(t, h.show(time.Second, h.bob).Greeting, "and at once after the next restart")
}

func TestOnlyTheServersCameraRecordsByItself(t *testing.T) {
	h := newHall(t)
	unnamed := Place{Camera: "screen"}
	for range 200 {
		h.look(unnamed, h.ada)
	}
	assert.Empty(t, h.records())
	h.Screen(unnamed)
	h.look(unnamed, h.ada)
	assert.Empty(t, h.records())
	assert.NotEmpty(t, h.Screen(unnamed).Greeting.Record, "a screen with no name answers by asking")
	assert.Nil(t, h.Screen(tablet).Greeting)
}

func TestNobodyIsRecordedBehindAForm(t *testing.T) {
	h := newHall(t)
	h.page = &wall
	other := Place{Camera: "door", Fixed: true, Screen: "other"}
	for _, taps := range []string{"pin", "pin erase", "enrol", "enrol agree"} {
		for _, at := range []Place{wall, other} {
			h.Screen(at)
			for tap := range strings.FieldsSeq(taps) {
				require.NoError(t, h.Tap(at, tap))
			}
			assert.Nil(t, h.show(3*time.Second, h.ada).Greeting)
			require.NoError(t, h.Tap(at, "cancel"))
		}
	}
	assert.Empty(t, h.records())
	assert.Error(t, h.Tap(wall, "recorded"))

	require.NoError(t, h.CheckIn(other, "72", "1234"))
	assert.Nil(t, h.Screen(wall).Greeting, "a PIN is greeted where it was typed")
}

func TestNotMeHoldsWhenTheFaceComesBack(t *testing.T) {
	h := newHall(t)
	h.page = &tablet
	record := h.comeBack(0).Record
	for range 2 {
		require.NoError(t, h.Choose(tablet, record, store.Void))
		assert.Equal(t, "pin", h.Screen(tablet).State)
	}
	assert.Nil(t, h.comeBack(3*time.Second))
	require.NoError(t, h.Tap(tablet, "cancel"))
	assert.Nil(t, h.comeBack(3*time.Second))
	assert.Equal(t, "unknown", h.Screen(tablet).Say)
	assert.Empty(t, h.records())
	assert.NotNil(t, h.comeBack(refusalTime))
}

func TestOutAndInAgainOnARepeatedGreeting(t *testing.T) {
	h := newHall(t)
	h.page = &tablet
	first := h.comeBack(0).Record
	require.Equal(t, first, h.comeBack(time.Minute).Record)
	for _, kind := range []store.Kind{store.Out, store.Out, store.In, store.Out, store.In, store.In} {
		require.NoError(t, h.Choose(tablet, first, kind))
		assert.Equal(t, kind, h.Screen(tablet).Greeting.Kind)
	}
	require.NoError(t, h.Choose(tablet, first, store.Void))
	assert.Equal(t, []string{"Ada in"}, h.records())
}

func TestAFaceIsTriedAgainOnceTheDiskHasRoom(t *testing.T) {
	h, dir := newHall(t), t.TempDir()
	s := testkit.Store(t, dir)
	ada := store.Member{Name: "Ada"}
	require.NoError(t, s.SaveMembers(&ada))
	h.start(gallery.New(s, nil), h.options)
	h.ada.Verdict.Person, h.page = ada.Person, &tablet
	files, err := filepath.Glob(filepath.Join(dir, "*.db"))
	require.NoError(t, err)
	db := sqlx.MustOpen("sqlite3", files[0])
	defer db.Close()

	db.MustExec("CREATE TRIGGER no_room BEFORE INSERT ON records BEGIN SELECT raise(FAIL, 'database or disk is full'); END")
	assert.Equal(t, "failed", h.show(time.Second, h.ada).Say)
	db.MustExec("DROP TRIGGER no_room")
	assert.NotNil(t, h.show(retryTime, h.ada).Greeting)
	assert.Equal(t, []string{"Ada in"}, h.records())
}

func TestAFrozenCamera(t *testing.T) {
	h := newHall(t)
	h.page, h.frozen = &tablet, true
	h.frame.Pix[1] = 200
	assert.False(t, h.show(10*time.Second).Blind, "an empty room may well look the same")
	screen := h.show(time.Second, h.ada)
	assert.Equal(t, []any{true, "no_camera"}, []any{screen.Blind, screen.Say})
	assert.Empty(t, h.records())
	h.frozen = false
	assert.NotNil(t, h.show(time.Second, h.ada).Greeting)

	h.frozen = true
	h.show(3*time.Minute, h.ada)
	h.page, h.frozen = &wall, false
	h.comeBack(0)
	assert.Equal(t, []string{"Ada in", "Ada out"}, h.records(), "her frozen picture does not keep her there")
}

func TestALongConsentTextHasTimeToBeRead(t *testing.T) {
	h := newHall(t)
	h.page = &tablet
	require.NoError(t, h.library.Store.SetSetting(store.ConsentText, strings.Repeat("I agree. ", 300)))
	require.NoError(t, h.Tap(tablet, "enrol"))
	after := func(d time.Duration) string {
		h.frame.Time += d
		return h.Screen(tablet).State
	}
	assert.Equal(t, "consent", after(5*time.Minute))
	require.NoError(t, h.Tap(tablet, "agree"))
	assert.Equal(t, "details", after(40*time.Second))
	require.NoError(t, h.Tap(tablet, "touch"))
	assert.Equal(t, "details", after(40*time.Second))
	assert.Equal(t, "waiting", after(5*time.Second))
}

func TestTheNextFaceEndsAGreeting(t *testing.T) {
	h := newHall(t)
	h.page = &tablet
	for i := range 20 {
		m := store.Member{Name: fmt.Sprint("Number ", i)}
		require.NoError(t, h.library.Store.SaveMembers(&m))
		h.ada.Verdict.Person, h.ada.Track = m.Person, h.ada.Track+i%2 // the tracker may take two for one
		require.Equal(t, m.Name, h.show(time.Second, h.ada).Greeting.Name)
		h.show(2*time.Second, h.ada)
	}
	assert.Len(t, h.records(), 20)
}

func TestTodaysHours(t *testing.T) {
	h := newHall(t)
	var minutes []int
	for _, away := range []time.Duration{0, 3 * time.Hour, time.Hour, 90 * time.Minute, 7 * time.Hour, 8 * time.Hour} {
		minutes = append(minutes, h.comeBack(away).Minutes)
	}
	assert.Equal(t, []int{0, 180, 180, 270, 270, 480}, minutes, "a break does not count, and a night shift counts whole")
}
