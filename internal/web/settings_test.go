package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
	"facelive/internal/testkit/mqtttest"
)

func TestSettingsAreKeptUnlessAFileGivesThem(t *testing.T) {
	t.Parallel()
	s := newSite(t, func(o *Options) { o.Config.Fix("keep.days") })
	s.want(201, "POST /api/cameras", `{"name": "door", "source": "whip"}`)
	s.refuses(409, "settings file", "PATCH /api/settings", `{"strictness": "low", "keep": {"days": 1}}`)
	s.refuses(400, "low, normal or high", "PATCH /api/settings", `{"strictness": "most"}`)
	s.want(200, "PATCH /api/settings", `{"strictness": "high", "keep": {"stranger_days": 0}}`)
	assert.EqualValues(t, "high", s.Hub.Cameras()[0].Status().Strictness)
	assert.EqualValues(t, 0, get[fields](s, "/api/status")["keep_stranger_days"])
	assert.Equal(t, config.Keep{Days: 30, ClipGigabytes: 10}, s.afterRestart().Keep)
}

func TestABrokerIsTestedAndItsPasswordKept(t *testing.T) {
	t.Parallel()
	s, broker := newSite(t), mqtttest.Start(t, "127.0.0.1:0")
	given := fields{"broker": broker.Address, "username": "ada", "password": "hunter2"}
	s.want(204, "POST /api/settings/mqtt/test", encoded(given))
	assert.Eventually(t, func() bool { return len(broker.Heard("facelive/test")) == 1 }, patience, 1e7)
	assert.Empty(t, s.afterRestart().MQTT.Broker)

	assert.NotContains(t, s.want(200, "PATCH /api/settings", encoded(fields{"mqtt": given})).body, "hunter2")
	s.want(200, "PATCH /api/settings", `{"mqtt": {"topic": "home/faces"}}`)
	assert.Equal(t, "hunter2", s.afterRestart().MQTT.Password)
	s.refuses(400, "password again", "POST /api/settings/mqtt/test", object("broker", "127.0.0.1:1"))
	s.refuses(422, "cannot be reached", "POST /api/settings/mqtt/test", `{"broker": "127.0.0.1:1", "password": ""}`)
	s.want(200, "PATCH /api/settings", `{"mqtt": {"broker": ""}}`)
	assert.Empty(t, s.afterRestart().MQTT.Password)
}

func TestAWebhookIsAddedTestedAndRemoved(t *testing.T) {
	t.Parallel()
	s, secrets := newSite(t), make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		verifier, _ := standard.NewWebhook(<-secrets)
		if verifier.Verify(body, r.Header) != nil || r.URL.Query().Get("key") != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer receiver.Close()
	s.refuses(400, "http://", "POST /api/webhooks", object("url", "home.example"))
	made := decode[shownWebhook](t, s.want(201, "POST /api/webhooks", object("url", receiver.URL+"/?key=hunter2")).body)
	s.refuses(400, "two webhooks", "POST /api/webhooks", object("url", receiver.URL+"/?key=hunter2"))
	s.want(200, "PATCH /api/webhooks/"+made.ID, encoded(fields{"url": made.URL, "events": []string{"Stranger"}}))
	assert.NotRegexp(t, "hunter2|whsec", s.want(200, "GET /api/settings", "").body)
	require.Equal(t, []string{"stranger"}, s.afterRestart().Webhooks[0].Events)

	secrets <- made.Secret
	s.want(204, "POST /api/webhooks/"+made.ID+"/test", "")
	secrets <- "whsec_b3RoZXI="
	s.refuses(422, "401", "POST /api/webhooks/"+made.ID+"/test", "")
	s.want(204, "DELETE /api/webhooks/"+made.ID, "")
	assert.Empty(t, s.afterRestart().Webhooks)
}
