package web

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/store"
	"facelive/recognize"
)

// saw stores a sighting of a minute, of a stranger if there is no person.
func (s site) saw(p *store.Person, camera string, start time.Time) string {
	s.t.Helper()
	v := store.Sighting{Visit: rand.Text(), Camera: camera, Track: 1, Start: start, End: start.Add(time.Minute), Status: recognize.Unknown}
	if p != nil {
		v.Status, v.Person, v.Evidence.Best = recognize.Known, &p.ID, &recognize.Match{Person: p.ID}
	}
	id, err := s.Library.Store.SaveSighting(v, store.Faces{Network: "none", Samples: []face.Sample{{Vector: face.Vector{1}, Quality: 1}}, Crops: []store.Photo{{Crop: []byte("best")}, {Crop: []byte("second")}}})
	require.NoError(s.t, err)
	return id
}

func (s site) sightings(query string) (ids []string) {
	s.t.Helper()
	for _, v := range get[[]store.Sighting](s, "/api/sightings?"+query) {
		ids = append(ids, v.ID)
	}
	return ids
}

func TestSightingsAreFiltered(t *testing.T) {
	s := newSite(t)
	g := decode[store.Person](t, s.want(201, "POST /api/people", object("name", "Grace")).body)
	noon := func(day int) time.Time { return time.Date(2026, 3, day, 12, 0, 0, 0, time.Local) }
	a, b, c := s.saw(&g, "door", noon(1)), s.saw(nil, "door", noon(2)), s.saw(&g, "desk", noon(3))
	during := noon(2).Add(time.Second).In(time.FixedZone("", 3600)).Format(time.RFC3339)
	for query, want := range map[string][]string{
		"": {c, b, a}, "limit=1&offset=1": {b}, "status=unknown": {b}, "camera=attic": nil,
		"person=grace": {c, a}, "camera=door&person=" + g.ID: {a},
		"from=2026-03-02": {c, b}, "from=2+March+2026": {c, b}, "to=2026-03-02": {b, a}, "from=" + during + "&to=" + during: {b},
	} {
		assert.Equal(t, want, s.sightings(query), query)
	}
	for query, reason := range map[string]string{"from=01/02/2026": "such as 2026-03-31", "limit=501": "0 to 500", "offset=-1": "whole number", "status=odd": "known, unknown"} {
		s.refuses(400, reason, "GET /api/sightings?"+query, "")
	}
	s.refuses(404, `"Ada" was not found`, "GET /api/sightings?person=Ada", "")

	assert.Equal(t, "best", s.want(200, "GET /api/sightings/"+b+"/crop.jpg", "").body)
	s.want(204, "DELETE /api/sightings/"+b, "")
	s.want(404, "GET /api/sightings/"+b+"/crop.jpg", "")
	assert.Equal(t, []string{c, a}, s.sightings(""))
}

func TestAReviewReturnsTheSightingAndBlurThenHidesIt(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Config.Blur = "strangers" })
	g := decode[store.Person](t, s.want(201, "POST /api/people", object("name", "Grace")).body)
	path := "/api/sightings/" + s.saw(&g, "door", time.Now())
	s.want(200, "GET "+path+"/crop.jpg", "")
	s.refuses(400, "choose correct", "POST "+path+"/review", object("review", "wrong"))
	s.refuses(400, "cannot be empty", "POST "+path+"/review", object("review", "someone_else"))

	v := decode[store.Sighting](t, s.want(200, "POST "+path+"/review", object("review", "not_this_person")).body)
	assert.Equal(t, recognize.Unknown, v.Status)
	assert.Nil(t, v.Name)
	assert.False(t, v.HasCrop)
	s.refuses(404, "blur", "GET "+path+"/crop.jpg", "")
	s.refuses(400, "has no name", "POST "+path+"/review", object("review", "correct"))
}

func TestCursorsNeitherSkipNorRepeatWhileTheListChanges(t *testing.T) {
	s := newSite(t)
	at := time.Now().Add(-time.Hour)
	a, b, c, d := s.saw(nil, "door", at), s.saw(nil, "door", at), s.saw(nil, "door", at), s.saw(nil, "door", at.Add(time.Second))
	cursor := get[[]struct{ Cursor string }](s, "/api/sightings?limit=2")[1].Cursor
	assert.Equal(t, []string{b, a}, s.sightings("before="+c), "an id serves too")
	e := s.saw(nil, "door", at.Add(time.Minute))
	s.want(204, "DELETE /api/sightings/"+c, "")
	for query, want := range map[string][]string{
		"before=" + cursor: {b, a}, "after=" + cursor: {e, d}, "limit=1&after=" + cursor: {d}, "after=" + a + "&before=" + e: {d, b},
		"id=" + a + "&id=" + c + "&id=" + e: {e, a},
	} {
		assert.Equal(t, want, s.sightings(query), query)
	}
	for _, query := range []string{"before=" + c, "after=NaN_1", "before=1_0"} {
		s.refuses(400, "the cursor of a sighting", "GET /api/sightings?"+query, "")
	}
	for _, query := range []string{"slot=60", "slot=0&from=2026-03-01&to=2026-03-01", "slot=1&from=2026-03-01&to=2026-03-01", "slot=60&from=2026-03-02&to=2026-03-01"} {
		s.refuses(400, "slot needs from", "GET /api/tallies?"+query, "")
	}
}
