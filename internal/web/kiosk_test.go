package web

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/history"
	"facelive/internal/kiosk"
	"facelive/internal/kiosk/attendance"
	"facelive/internal/people"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func asKiosk(o *Options) {
	o.Config.Kiosk.Enabled = true
	words, _ := kiosk.LoadWords("")
	o.Kiosk = kiosk.New(o.Library, people.New(o.Library, history.New(o.Library), "kiosk"), attendance.Book{Store: o.Library.Store, Zone: time.UTC}, kiosk.Options{Words: words, Log: o.Log})
}

func TestATabletCanOnlyBeAKiosk(t *testing.T) {
	s := newSite(t, withToken, asKiosk)
	link := decode[map[string]string](t, s.want(201, "POST /api/tablets", object("name", "Desk"), bearer).body)["pair"]
	pairing := "GET " + strings.TrimPrefix(link, s.url)
	cookie, _, _ := strings.Cut("Cookie: "+s.want(303, pairing, "").Get("Set-Cookie"), ";")
	s.refuses(403, "has been used", pairing, "")

	s.want(200, "GET /kiosk/screen", "", cookie)
	s.want(200, "GET /app/kiosk/screen.js", "", cookie)
	for _, call := range everyCall() {
		if !isOpen(call) && !strings.Contains(call, " /kiosk/") && !strings.Contains(call, " /app/") {
			s.refuses(401, "needs the token", call, "", cookie)
		}
	}
	id := decode[[]store.Tablet](t, s.want(200, "GET /api/tablets", "", bearer).body)[0].ID
	assert.WithinDuration(t, time.Now(), s.Kiosk.LastSeen(id), time.Minute)
	s.want(204, "DELETE /api/tablets/"+id, "", bearer)
	s.want(401, "GET /kiosk/screen", "", cookie)
}

func TestWithdrawingAndDeactivating(t *testing.T) {
	s := newSite(t, asKiosk)
	grace := testkit.Enrol(t, s.Library, "=Grace", assets.GraceHopper)
	member, pin := "/api/members/"+grace.ID, `{"id": "g1", "pin": "0042"`
	s.want(204, "PATCH "+member, pin+"}")
	consent := func() store.Consent { return get[struct{ Consents []store.Consent }](s, member).Consents[0] }
	assert.Equal(t, "administrator", consent().Source)
	assert.Contains(t, consent().Text, "I agree")
	assert.WithinDuration(t, time.Now(), consent().Given.Time, time.Hour)

	s.want(204, "POST /kiosk/pin", pin+`, "withdraw": true}`)
	assert.NotNil(t, consent().Withdrawn)
	assert.Zero(t, get[store.Person](s, "/api/people/"+grace.ID).Photos)
	assert.Zero(t, s.Library.Gallery().Len())
	s.want(204, "POST /kiosk/pin", pin+"}")

	testkit.Enrol(t, s.Library, "=Grace", assets.GraceHopper)
	s.want(204, "PATCH "+member, `{"active": false}`)
	assert.Zero(t, get[store.Person](s, "/api/people/"+grace.ID).Photos)
	s.refuses(422, "do not match", "POST /kiosk/pin", pin+"}")
	assert.Contains(t, s.want(200, "GET /api/attendance.csv", "").body, ",'=Grace,g1,")
}

func TestCorrectionsAndMerging(t *testing.T) {
	s := newSite(t, asKiosk)
	old, kept := store.Member{Name: "Ada L", Badge: "7"}, store.Member{Name: "Ada"}
	require.NoError(t, s.Library.Store.SaveMembers(&old, &kept))
	record := func(at, reason string) string {
		return fmt.Sprintf(`{"person": %q, "kind": "in", "time": %q, "reason": %q}`, old.Person, at, reason)
	}
	s.refuses(400, "give a reason", "POST /api/records", record("2026-03-02T09:00", " "))
	s.refuses(400, "future", "POST /api/records", record("2999-03-02T09:00", "why"))
	id := decode[map[string]string](t, s.want(201, "POST /api/records", record("2026-03-02T09:00", "forgot")).body)["record"]
	s.want(204, "PATCH /api/records/"+id, record("2026-03-02T08:00", "earlier"))
	s.want(204, "POST /api/people/"+old.Person+"/merge", object("into", kept.Person))

	book := get[struct {
		Shifts      []attendance.Shift
		Corrections []json.RawMessage
	}](s, "/api/attendance?from=2026-03-02")
	require.Len(t, book.Shifts, 1)
	assert.Equal(t, []any{"Ada", "7", 8}, []any{book.Shifts[0].Name, book.Shifts[0].Badge, book.Shifts[0].In.Time.Hour()})
	assert.Len(t, book.Corrections, 2)
}

func TestEachScreenHasItsOwnDesk(t *testing.T) {
	t.Parallel()
	s := newSite(t, asKiosk)
	hash, err := kiosk.HashPIN("1234")
	require.NoError(t, err)
	require.NoError(t, s.Library.Store.SaveMembers(&store.Member{Name: "Ada", Badge: "1", PIN: hash}))
	s.want(204, "POST /kiosk/pin?screen=one", `{"id": "١", "pin": "١٢٣٤"}`)
	assert.Equal(t, "Ada", get[kiosk.Screen](s, "/kiosk/screen?screen=one").Greeting.Name)
	assert.Nil(t, get[kiosk.Screen](s, "/kiosk/screen?screen=two").Greeting)
	assert.Nil(t, get[kiosk.Screen](s, "/kiosk/screen").Greeting)
	s.refuses(400, "small letters", "GET /kiosk/screen?screen=a/b", "")

	s.Kiosk.Configure(kiosk.Options{Languages: []string{"de"}})
	assert.JSONEq(t, `{"error": "Personalnummer und PIN passen nicht zusammen", "say": "wrong_pin"}`, s.want(422, "POST /kiosk/pin", `{"id": "1", "pin": "0000"}`).body)
}
