package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/engine/gallery"
	"facelive/internal/kiosk"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func TestTheKiosksSettingsChangeAllOrNone(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *Options) {
		o.Config.Kiosk.Liveness = "turn"
		o.Config.Fix("liveness")
	})
	for body, reason := range map[string]string{
		`{"sound": false, "timezone": "Berlin"}`:        "Europe/Berlin",
		`{"sound": false, "languages": ["xx"]}`:         "choose from en, es",
		`{"sound": false, "cooldown_seconds": -1}`:      "whole number",
		`{"sound": false, "strictness": "very"}`:        "low, normal or high",
		`{"sound": false, "logo": "logo.png"}`:          "no setting",
		`{"sound": false, "LIVENESS": "none"}`:          "no setting",
		object("site_name", strings.Repeat("long", 21)): "at most 80",
	} {
		s.refuses(400, reason, "PATCH /api/kiosk", body)
	}
	s.refuses(409, "given by the settings file or a flag", "PATCH /api/kiosk", `{"liveness": "none"}`)
	shown := get[shownKiosk](s, "/api/kiosk")
	assert.Equal(t, []any{true, false, []string{"liveness"}}, []any{shown.Sound, shown.Running, shown.Fixed})

	s.want(200, "PATCH /api/kiosk", `{"sound": false, "site_name": " Acme  Ltd ", "languages": ["DE", "en", "de"], "cooldown_seconds": 0, "timezone": "Asia/Tokyo"}`)
	s.want(200, "PATCH /api/kiosk", `{"self_enrol": true}`)
	shown = get[shownKiosk](s, "/api/kiosk")
	assert.Equal(t, []any{false, "Acme Ltd", []string{"de", "en"}, 0.0, "Asia/Tokyo"}, []any{shown.Sound, shown.SiteName, shown.Languages, shown.Cooldown, shown.Timezone})
	s.want(200, "PATCH /api/kiosk", `{"sound": null, "site_name": "", "timezone": ""}`)
	shown = get[shownKiosk](s, "/api/kiosk")
	assert.Equal(t, []any{true, "", ""}, []any{shown.Sound, shown.SiteName, shown.Timezone})
}

func TestALogoIsKeptAsASmallPNG(t *testing.T) {
	t.Parallel()
	s := newSite(t, asKiosk)
	s.want(404, "GET /kiosk/logo", "")
	var wide bytes.Buffer
	require.NoError(t, png.Encode(&wide, image.NewNRGBA(image.Rect(0, 0, 2048, 2))))
	for _, bad := range []string{"", "<svg/>", wide.String()[:40]} {
		s.refuses(422, "a whole PNG", "PUT /api/kiosk/logo", bad)
	}
	s.refuses(422, "scale it down", "PUT /api/kiosk/logo", "GIF89a\xff\xff\xff\xff\x00\x00\x00")

	s.want(204, "PUT /api/kiosk/logo", wide.String()+"a trailer")
	stored := s.want(200, "GET /kiosk/logo", "").body
	picture, err := png.Decode(strings.NewReader(stored))
	require.NoError(t, err)
	_, _, _, alpha := picture.At(0, 0).RGBA()
	assert.Equal(t, []any{image.Pt(512, 1), uint32(0)}, []any{picture.Bounds().Size(), alpha})
	assert.NotContains(t, stored, "a trailer")

	first := get[shownKiosk](s, "/api/kiosk").LogoVersion
	s.want(204, "PUT /api/kiosk/logo", string(assets.GraceHopper))
	assert.NotContains(t, []string{"", first}, get[shownKiosk](s, "/api/kiosk").LogoVersion)
	s.want(204, "DELETE /api/kiosk/logo", "")
	assert.Empty(t, get[shownKiosk](s, "/api/kiosk").LogoVersion)
	s.want(404, "GET /kiosk/logo", "")
}

type previewed struct {
	Rows    []rosterRow
	Preview string
}

func TestARosterImportsJustWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	s := newSite(t, asKiosk)
	onDisk := testkit.File(t, t.TempDir(), "grace.jpg", assets.GraceHopper)
	file := "name;id;pin;photo\nGrace;7;٠٤٢١;" + onDisk
	preview := func() string {
		body := s.want(200, "POST /api/roster/preview", file).body
		assert.NotContains(t, body, "٠٤٢١")
		return "POST /api/roster?preview=" + decode[previewed](t, body).Preview
	}
	s.refuses(422, "row 2: Bob needs an id", "POST /api/roster/preview", "name,id\nBob,")
	s.refuses(422, "workbook", "POST /api/roster/preview", "PK\x03\x04\x00")
	s.refuses(400, "give as preview", "POST /api/roster", file)

	call := preview()
	assert.Empty(t, get[[]store.Member](s, "/api/members"))
	s.refuses(409, "has changed", call, strings.Replace(file, "٠٤٢١", "1234", 1))
	bob := store.Member{Name: "Bob", Badge: "7"}
	require.NoError(t, s.Library.Store.SaveMembers(&bob))
	s.refuses(409, "has changed", call, file) // or Bob would become Grace, unseen
	s.want(204, "PATCH /api/members/"+bob.Person, `{"id": "8"}`)

	person := decode[previewed](t, s.want(200, call, file).body).Rows[0].Person
	s.refuses(409, "has changed", call, file)
	grace, err := s.Library.Store.Member(person)
	require.NoError(t, err)
	assert.True(t, kiosk.IsPIN(grace.PIN, "0421"))
	assert.Zero(t, get[store.Person](s, "/api/people/"+person).Photos, "the path is not read")

	s.want(200, "POST /api/roster/photos/"+person, string(assets.GraceHopper))
	assert.Equal(t, "roster", get[struct{ Consents []store.Consent }](s, "/api/members/"+person).Consents[0].Source)
	assert.Less(t, s.open("DELETE /api/members/"+person+"/consent", nil).StatusCode, 300)
	row := decode[previewed](t, s.want(200, "POST /api/roster/preview", file).body).Rows[0]
	assert.Equal(t, "unchanged", row.Result)
	assert.Contains(t, row.NoFace, "withdrawn")
	s.refuses(422, "withdrawn", "POST /api/roster/photos/"+person+"?force=true", string(assets.GraceHopper))
}

func TestTwoCannotApplyWithOneID(t *testing.T) {
	t.Parallel()
	db := testkit.Store(t, t.TempDir())
	require.NoError(t, db.SaveMembers(&store.Member{Name: "Held", Badge: "h"}))
	require.NoError(t, db.Apply(store.Application{Name: "Ann", Badge: "a 1"}, nil))
	for _, id := range []string{"A  1", "H"} {
		require.ErrorIs(t, db.Apply(store.Application{Name: "Bob", Badge: id}, nil), store.ErrApplied)
	}
}

func TestAStoredPairOfApplicationsCanBeSettled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	db := testkit.Store(t, dir)
	s := newSite(t, func(o *Options) { o.Library = gallery.New(db, o.Library.Pack) })
	for i, name := range []string{"Ann", "Bob", "Cy"} {
		require.NoError(t, db.Apply(store.Application{Name: name, Badge: fmt.Sprint(i)}, nil))
	}
	raw, err := sqlx.Open("sqlite3", filepath.Join(dir, "facelive.db"))
	require.NoError(t, err)
	raw.MustExec("UPDATE applications SET badge = '0' WHERE name = 'Bob'") // as an earlier version allowed
	require.NoError(t, raw.Close())

	all := get[[]shownApplication](s, "/api/applications")
	assert.Equal(t, []string{"Bob has applied with this id too", "Ann has applied with this id too", ""}, []string{all[0].Clash, all[1].Clash, all[2].Clash})
	_, err = db.Approve(all[0].Application, "", nil)
	require.NoError(t, err)
	_, err = db.Approve(all[1].Application, "", nil)
	require.ErrorContains(t, err, "Ann has the id")
	assert.Equal(t, "Ann has this id already", get[[]shownApplication](s, "/api/applications")[0].Clash)

	bob := "PATCH /api/applications/" + all[1].ID
	s.want(204, bob, `{"name": "Robert"}`)
	s.refuses(400, "Cy has applied", bob, `{"id": "2"}`)
	s.refuses(400, "Ann has the id", "PATCH /api/applications/"+all[2].ID, `{"id": "0"}`)
	s.refuses(400, "an id is plain text", bob, `{"id": " "}`)
	s.want(204, bob, `{"id": "9"}`)
	edited := get[[]shownApplication](s, "/api/applications")[0]
	assert.Equal(t, []string{"Robert", "9", ""}, []string{edited.Name, edited.Badge, edited.Clash})
	s.want(404, "PATCH /api/applications/"+all[0].ID, `{"id": "3"}`)
}

func TestAPersonIsRefusedWithAPageAndAProgramInJSON(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken, asKiosk)
	const browser = "Accept: text/html,application/xhtml+xml,*/*;q=0.8"
	refused := func(status int, words, call string, headers ...string) {
		t.Helper()
		page := s.open(call, nil, append(headers, browser)...)
		text, _ := io.ReadAll(page.Body)
		assert.Equal(t, []any{status, "text/html; charset=utf-8"}, []any{page.StatusCode, page.Header.Get("Content-Type")}, call)
		assert.Contains(t, string(text), words, call)
		assert.True(t, json.Valid([]byte(s.want(status, call, "", headers...).body)), call)
	}
	tablet := func() shownTablet {
		return decode[[]shownTablet](t, s.want(200, "GET /api/tablets", "", bearer).body)[0]
	}
	link := "GET " + strings.TrimPrefix(decode[map[string]string](t, s.want(201, "POST /api/tablets", object("name", "Desk"), bearer).body)["pair"], s.url)
	cookie := cookieOf(s.want(303, link, ""))
	refused(403, "link no longer works", link)
	s.want(303, link, "", cookie)
	refused(401, "This screen is not paired", "GET /kiosk/")
	refused(401, "Log in first", "GET /api/attendance.csv")
	refused(404, "no such route", "GET /nowhere", bearer)
	refused(403, "&lt;b&gt;", "GET /kiosk/", "Origin: <b>")
	s.refuses(401, "needs the token", "GET /api/people", "", "Accept: text/html, image/gif, */*") // as Java asks

	s.want(200, "PATCH /api/kiosk", `{"enabled": true}`, bearer)
	assert.False(t, tablet().Online)
	s.want(204, "DELETE /api/tablets/"+tablet().ID, "", bearer)
	refused(401, "no longer paired", "GET /kiosk/", cookie)
	s.want(200, "PATCH /api/kiosk", `{"enabled": false}`, bearer)
	refused(401, "turned off", "GET /kiosk/", cookie)
}
