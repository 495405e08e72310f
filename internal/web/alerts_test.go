package web

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"facelive/internal/config"
)

func TestAlertsKeepTheirSecretsAndNeverWiden(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	ada := decode[fields](t, s.want(201, "POST /api/people", object("name", "Ada")).body)["id"].(string)
	s.want(201, "POST /api/cameras", `{"name": "door", "source": "whip"}`)
	const phone = `{"name": "phone", "service": "telegram", "server": "http://127.0.0.1:1", "token": "1:hunter2", "chat": "5"}`
	at := "/api/alerts/destinations/" + decode[fields](t, s.want(201, "POST /api/alerts/destinations", phone).body)["id"].(string)
	s.refuses(409, "has this name", "POST /api/alerts/destinations", phone)
	assert.NotContains(t, s.want(422, "POST "+at+"/test", "{}").body, "hunter2")
	s.refuses(400, "token again", "POST "+at+"/test", object("server", "http://127.0.0.1:2"))
	s.refuses(400, "token again", "PATCH "+at, object("server", "http://127.0.0.1:2"))
	s.refuses(400, "not found", "POST /api/alerts/rules", `{"name": "a", "people": "Bob", "to": "phone"}`)
	s.want(201, "POST /api/alerts/rules", `{"name": "a", "people": "ada", "cameras": "door", "to": "Phone"}`)
	s.want(200, "PATCH "+at, object("name", "mobile"))
	s.want(200, "PATCH /api/cameras/door", object("name", "porch"))
	s.want(204, "PATCH /api/people/"+ada, object("name", "Lovelace"))
	rule := func() shownRule { return get[struct{ Rules []shownRule }](s, "/api/alerts").Rules[0] }
	assert.Equal(t, config.Rule{Name: "a", People: config.Words{ada}, Cameras: config.Words{"porch"}, To: config.Words{"mobile"}}, rule().Rule)
	assert.NotContains(t, s.want(200, "GET /api/alerts", "").body, "hunter2")
	assert.Equal(t, "1:hunter2", s.afterRestart().Alerts.Destinations[0].Token)
	assert.NotContains(t, encoded(fields{"all": s.afterRestart().Alerts}), ada, "an erasure would leave it there")

	assert.NoError(t, s.Library.Store.Erase(ada, nil))
	s.want(204, "DELETE /api/cameras/porch", "")
	assert.Equal(t, []any{1, config.Words{"porch"}}, []any{rule().Missing, rule().Cameras})

	s.refuses(400, "above 0", "PATCH /api/settings", `{"keep": {"clip_gigabytes": 0}}`)
	s.want(200, "PATCH /api/settings", `{"base_url": "https://faces.example/", "keep": {"clip_gigabytes": 0.5}}`)
	assert.Equal(t, []any{"https://faces.example", 0.5}, []any{s.afterRestart().BaseURL, s.afterRestart().Keep.ClipGigabytes})
}
