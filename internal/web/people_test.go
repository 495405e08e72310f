package web

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/face"
	"facelive/internal/history"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

var grace, eileen = string(assets.GraceHopper), string(assets.EileenCollins)

type personPage struct {
	store.Person
	PhotoIDs []string `json:"photo_ids"`
	Portrait string
}

func (s site) enrol(query, photo string) store.Person {
	s.t.Helper()
	return decode[store.Person](s.t, s.want(201, "POST /api/photos?"+query, photo).body)
}

func (s site) names(search string) (names []string) {
	s.t.Helper()
	for _, p := range get[[]store.Person](s, "/api/people?q="+url.QueryEscape(search)) {
		names = append(names, p.Name)
	}
	return names
}

func TestPeopleAreAddedChangedAndErased(t *testing.T) {
	s := newSite(t)
	g, e := s.enrol("name=Grace", grace), s.enrol("name=Eileen&force=true", eileen)
	assert.Equal(t, g, decode[store.Person](t, s.want(200, "POST /api/photos?name=grace", grace).body), "the same file again")
	gracePath, eileenPath := "/api/people/"+g.ID, "/api/people/"+e.ID
	photoPath := "/api/photos/" + get[personPage](s, gracePath).PhotoIDs[0]
	assert.Equal(t, s.want(200, "GET "+photoPath, "").body, s.want(200, "GET "+gracePath+"/portrait.jpg", "").body)

	s.want(204, "PATCH "+gracePath, object("name", " Grace  Hopper "))
	s.want(204, "PATCH "+photoPath, object("name", "Admiral"))
	assert.Equal(t, []string{"Admiral", "Eileen", "Grace Hopper"}, s.names(""))
	s.want(404, "GET "+gracePath+"/portrait.jpg", "")

	admiralPath := "/api/people/" + get[[]store.Person](s, "/api/people")[0].ID
	s.refuses(400, "same person", "POST "+gracePath+"/merge", object("into", g.ID))
	s.refuses(400, "give into", "POST "+gracePath+"/merge", "{}")
	s.want(404, "POST "+admiralPath+"/merge", object("into", "nobody"))
	s.want(204, "POST "+admiralPath+"/merge", object("into", g.ID))
	s.want(404, "GET "+admiralPath, "")
	assert.Equal(t, 1, get[personPage](s, gracePath).Photos)

	s.want(204, "DELETE "+photoPath, "")
	s.want(404, "GET "+photoPath, "")
	s.want(404, "PATCH "+photoPath, object("name", "Ghost"))
	s.want(204, "DELETE "+eileenPath, "")
	s.want(404, "DELETE "+eileenPath, "")
	assert.Equal(t, []store.Person{{ID: g.ID, Name: "Grace Hopper"}}, get[[]store.Person](s, "/api/people"))
}

func TestAnUploadWithSeveralFacesAsksWhich(t *testing.T) {
	s := newSite(t)
	both := string(testkit.Photo(t, testkit.Clip(
		testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second))))
	question := decode[problem](t, s.want(422, "POST /api/photos?name=Grace", both).body)
	assert.Contains(t, question.Message, "pick one with face")
	assert.Len(t, question.Faces, 2)
	s.refuses(422, "no face 3", "POST /api/photos?name=Grace&face=3", both)
	assert.Empty(t, s.names(""))

	first := s.enrol("name=Grace&face=1", both)
	doubt := decode[problem](t, s.want(422, "POST /api/photos?name=Twin&face=1", both).body)
	assert.Equal(t, problem{Message: "very like someone else: Grace", CanForce: true, Doubt: "twin", Face: doubt.Face, Beside: first.ID}, doubt)
	assert.Contains(t, doubt.Face, "data:image/jpeg;base64,/9j/")
	s.enrol("name=Twin&face=1&force=true", both)
}

func TestABadUploadIsRefusedWithItsReason(t *testing.T) {
	s := newSite(t)
	const upload = "POST /api/photos?name=Grace"
	s.refuses(400, "cannot be empty", "POST /api/photos", grace)
	s.refuses(404, "not found", "POST /api/photos?person=nobody", grace)
	s.refuses(400, "true or false", upload+"&force=please", grace)
	s.refuses(415, "not a form", upload, grace, "Content-Type: multipart/form-data; boundary=x")
	s.refuses(422, "no face", upload, string(testkit.Photo(t, testkit.Clip())))
	for _, body := range []string{"", "a letter", grace[:300]} {
		assert.NotContains(t, s.want(422, upload, body).body, s.Scratch)
	}

	assert.Empty(t, s.names(""))
	left, err := os.ReadDir(s.Scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestUploadsAtOnceAreLimited(t *testing.T) {
	s := newSite(t)
	for range 8 {
		body, rest := io.Pipe()
		defer rest.Close()
		go func() {
			if response, err := http.Post(s.url+"/api/photos?name=Grace", "image/jpeg", body); err == nil {
				response.Body.Close()
			}
		}()
	}
	require.Eventually(t, func() bool {
		files, _ := os.ReadDir(s.Scratch)
		return len(files) == 8
	}, patience, 10*time.Millisecond)
	s.refuses(503, "at most 8 uploads", "POST /api/photos?name=Grace", "")
}

func TestNamesAreFoundAndOrderedAsPeopleExpect(t *testing.T) {
	s := newSite(t)
	names := []string{"Anne-Marie", "Ayşe Yılmaz", "Émile", "Mary Jane Watson", "O'Brien", "Zoë"}
	for _, name := range slices.Backward(names) {
		s.want(201, "POST /api/people", object("name", name))
	}
	assert.Equal(t, names, s.names(""))
	members, err := s.Library.Store.Members()
	require.NoError(t, err)
	for i, search := range []string{"anne marie", "yilmaz", "emile", "Mary Watson", "O’Brien", "zoe"} {
		assert.Equal(t, names[i:i+1], s.names(search))
		assert.Equal(t, names[i], members[i].Name)
	}
	s.refuses(404, "did you mean Mary Jane Watson?", "GET /api/appearances?person=Mary+Watson", "")
}

func TestEveryRouteThatTakesANameCanMakeANamesake(t *testing.T) {
	s := newSite(t)
	first := s.enrol("name=Ada", grace)
	second := s.enrol("name=Ada&new=true&force=true", eileen)
	s.refuses(400, "2 people are called", "POST /api/photos?name=Ada", grace)
	s.want(204, "PATCH /api/photos/"+get[personPage](s, "/api/people/"+second.ID).Portrait, `{"name": "Ada", "new": true}`)
	vectors, err := s.Library.Store.Vectors(first.ID, s.Library.Pack.Network())
	require.NoError(t, err)
	seen, err := s.Library.Store.SaveSighting(store.Sighting{Visit: "1", Camera: "door", Status: "unknown", Start: time.Now(), End: time.Now()},
		store.Faces{Network: s.Library.Pack.Network(), Samples: []face.Sample{{Vector: vectors[0][0], Quality: 1}}})
	require.NoError(t, err)
	named := decode[store.Decision](t, s.want(201, "POST /api/decisions", `{"kind": "is", "name": "Ada", "new": true, "sighting": "`+seen+`"}`).body)
	all := get[[]store.Person](s, "/api/people")
	require.Len(t, all, 4)
	assert.Equal(t, store.Person{ID: first.ID, Name: "Ada", Photos: 1, Tag: first.ID[:4]}, all[0])
	s.want(204, fmt.Sprint("DELETE /api/decisions/", named.ID), "")
	assert.Len(t, s.names(""), 3, "an undo removes the namesake that it made")
}

func TestAPortraitIsChosenAndOutlastsAMergeThatIsUndone(t *testing.T) {
	s := newSite(t)
	s.enrol("name=Ada", grace)
	path := "/api/people/" + s.enrol("name=Ada&force=true", eileen).ID
	photos, portrait := get[personPage](s, path).PhotoIDs, func() string { return get[personPage](s, path).Portrait }
	assert.Equal(t, photos[0], portrait())
	s.want(204, "PUT "+path+"/portrait", object("photo", photos[1]))
	assert.Equal(t, s.want(200, "GET /api/photos/"+photos[1], "").body, s.want(200, "GET "+path+"/portrait.jpg", "").body)

	other := decode[store.Person](t, s.want(201, "POST /api/people", object("name", "Bob")).body)
	s.want(404, "PUT /api/people/"+other.ID+"/portrait", object("photo", photos[0]))
	s.want(204, "DELETE /api/decisions/"+s.want(204, "POST "+path+"/merge", object("into", other.ID)).Get("Facelive-Decision"), "")
	assert.Equal(t, photos[1], portrait())
	s.want(204, "DELETE /api/photos/"+photos[1], "")
	assert.Equal(t, photos[0], portrait())
}

func TestSuggestionsAreListedAndAnswered(t *testing.T) {
	s := newSite(t)
	ada, twice := s.enrol("name=Ada", grace), s.enrol("name=Countess&force=true", grace)
	pairs := get[[]history.Pair[store.Person]](s, "/api/suggestions/people?person=Countess")
	require.Len(t, pairs, 1)
	assert.Equal(t, [2]store.Person{twice, ada}, pairs[0].Both)
	path := "/api/people/" + ada.ID
	s.refuses(400, "same person", "POST "+path+"/differ", object("from", ada.ID))
	s.want(404, "POST "+path+"/differ", object("from", "nobody"))
	s.want(404, "POST /api/strangers/1/differ", `{"from": 2}`)
	s.want(200, "GET /api/decisions/"+s.want(204, "POST "+path+"/differ", object("from", twice.ID)).Get("Facelive-Decision"), "")
	for _, kind := range []string{"people", "strangers", "near-misses"} {
		assert.Empty(t, get[[]any](s, "/api/suggestions/"+kind))
	}
	s.want(200, "GET "+path+"/near-misses", "")
	s.want(201, "POST "+path+"/near-misses", `{"no": ["`+s.saw(nil, "door", time.Now())+`"]}`)
}

func TestNamesStayText(t *testing.T) {
	s := newSite(t)
	names := []string{"?", "a/b", "<b>x</b>", "=1+1", "李明", "100% O'Neil", "Zoë"}
	for _, name := range names {
		p := decode[store.Person](t, s.want(201, "POST /api/people", object("name", name)).body)
		assert.Equal(t, name, get[personPage](s, "/api/people/"+p.ID).Name)
		id := s.saw(&p, "door", time.Now())
		assert.Equal(t, []string{id}, s.sightings("person="+url.QueryEscape(name)))
	}
	for _, name := range names {
		assert.Equal(t, []string{name}, s.names(name))
	}
	assert.Equal(t, []string{"Zoë"}, s.names("ZOE"))
	assert.Len(t, s.names(" "), len(names))
	for _, search := range []string{"nobody", "\u200b", "\u0301", "a\x00", "\xff", strings.Repeat("x", 300)} {
		assert.Empty(t, s.names(search), "%q", search)
	}
	s.refuses(400, "control character", "POST /api/people", object("name", "a\x1bb"))
	s.refuses(400, "unknown field", "POST /api/people", object("title", "Grace"))
	s.refuses(400, "name cannot be a JSON number", "POST /api/people", `{"name": 7}`)
}
