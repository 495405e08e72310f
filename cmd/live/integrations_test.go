package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/notify"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mqtttest"
)

// awkward holds whatever means something in a topic, a template, a page or a sheet.
const awkward = "=1+1 ? a/b # + <b>x</b> {{ 7 }} 李明"

func soon(t *testing.T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, patience, 20*time.Millisecond, what)
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func TestHomeAssistant(t *testing.T) {
	t.Parallel()
	u, broker := newUser(t), mqtttest.Start(t, "127.0.0.1:0")
	u.run(0, "enroll", awkward, u.grace)
	id := u.people()[0].ID
	clip := testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 4*time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, 4*time.Second)))
	settings := testkit.File(t, t.TempDir(), "facelive.yml", []byte("visits: {stranger_seconds: 3, gap_seconds: 4}"))
	r := u.serve("--config", settings, "--mqtt", broker.Address, "--loop", "Tür 1="+clip)

	const camera, device = "facelive/camera/T_r_1_4ce310cd/", "homeassistant/device/facelive_camera_T_r_1_4ce310cd/config"
	holds := func(topic, text string) func() bool {
		return func() bool { return strings.Contains(broker.Retained()[topic], text) }
	}
	soon(t, "a stranger", holds(camera+"state", `"stranger":true`))
	soon(t, "both arrive", func() bool { return len(broker.Heard(camera+"event")) == 2 })
	retained := broker.Retained()
	state := decode[map[string]any](t, retained[camera+"state"])
	assert.Equal(t, []any{awkward, 2.0}, []any{state["last_person"], state["count"]})
	assert.Subset(t, decode[map[string]any](t, broker.Heard(camera + "event")[0]), map[string]any{"event_type": "person_arrived", "name": awkward})
	assert.Subset(t, decode[map[string]any](t, retained["facelive/person/"+id+"/state"]), map[string]any{"name": awkward, "camera": "Tür 1"})
	assert.True(t, strings.HasPrefix(retained[camera+"face"], "\xff\xd8"), "a JPEG picture")
	assert.NotContains(t, retained, camera+"event")
	assert.Equal(t, "online", retained["facelive/available"])

	// Each arrival's face has an entity of its own, which the next does not replace.
	var faces []string
	for i, text := range broker.Heard(camera + "event")[:2] {
		event := decode[map[string]any](t, text)
		assert.EqualValues(t, i+1, event["face"])
		assert.NotEmpty(t, event["sighting"])
		faces = append(faces, broker.Heard(fmt.Sprint(camera, "face_", i+1))...)
	}
	require.Len(t, faces, 2)
	assert.NotEqual(t, faces[0], faces[1])
	assert.Equal(t, faces[1], retained[camera+"face"])

	unique := map[string]bool{}
	for _, topic := range []string{device, "homeassistant/device/facelive_person_" + id + "/config"} {
		config := decode[struct {
			Device, Origin struct{ Name string }
			Components     map[string]map[string]any
		}](t, retained[topic])
		assert.Contains(t, []string{"Tür 1", awkward}, config.Device.Name)
		assert.NotEmpty(t, config.Origin.Name)
		for _, entity := range config.Components {
			unique[entity["unique_id"].(string)] = true
			assert.NotContains(t, fmt.Sprint(entity), "李明")
		}
	}
	assert.Len(t, unique, 14)

	require.NoError(t, broker.Publish("homeassistant/status", []byte("online"), false, 0))
	soon(t, "announced again", func() bool { return len(broker.Heard(device)) == 2 })
	broker.Stop()
	broker = mqtttest.Start(t, broker.Address)
	soon(t, "announced to the new broker", holds(device, "Head count"))
	soon(t, "with its state", holds(camera+"state", "李明"))

	require.NoError(t, broker.Publish(camera+"paused/set", []byte("ON"), false, 0))
	soon(t, "paused", holds(camera+"state", `"state":"paused"`))
	client, _ := broker.Clients.Get("facelive-facelive")
	client.Stop(io.ErrUnexpectedEOF)
	soon(t, "the will", func() bool { return strings.Contains(fmt.Sprint(broker.Heard("facelive/available")), "offline online") })

	forgotten := func() bool {
		all := fmt.Sprint(broker.Retained())
		return !strings.Contains(all, id) && !strings.Contains(all, "李明") && strings.Contains(all, "available:online")
	}
	u.run(0, "people", "remove", id)
	soon(t, "erased while it runs", forgotten)
	soon(t, "a stranger's face goes too, since it may be theirs", func() bool { return broker.Retained()[camera+"face"] == "" })
	told := len(broker.Heard(camera + "event"))
	soon(t, "the visits end", func() bool { return strings.Contains(fmt.Sprint(broker.Heard(camera+"event")), "stranger_departed") })
	assert.Never(t, func() bool { return strings.Contains(fmt.Sprint(broker.Heard(camera + "event")[told:]), id) }, time.Second, 100*time.Millisecond)
	u.run(0, "enroll", awkward, u.grace)
	id = u.people()[0].ID
	soon(t, "enrolled again", holds("facelive/person/"+id+"/state", "李明"))
	r.stop()
	assert.Equal(t, "offline", broker.Retained()["facelive/available"])
	u.run(0, "people", "remove", id)
	require.NoError(t, broker.Publish("homeassistant/device/lamp/config", []byte("{}"), true, 0))
	u.serve("--mqtt", broker.Address, "--no-webcam")
	soon(t, "erased while it was away", forgotten)
	assert.Contains(t, broker.Retained(), "homeassistant/device/lamp/config")
}

func TestHomeAssistantSeesThoseWhoHaveJustLeft(t *testing.T) {
	t.Parallel()
	u, broker := newUser(t), mqtttest.Start(t, "127.0.0.1:0")
	u.run(0, "enroll", "Grace", u.grace)
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 2*time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, 2*time.Second))
	clip.Length = 10 * time.Second
	settings := testkit.File(t, t.TempDir(), "facelive.yml", []byte("visits: {stranger_seconds: 4}"))
	u.serve("--config", settings, "--mqtt", broker.Address, "door="+testkit.Video(t, clip))
	const camera = "facelive/camera/door/"
	soon(t, "a stranger who has gone", func() bool { return strings.Contains(fmt.Sprint(broker.Heard(camera+"event")), "stranger_arrived") })
	assert.Contains(t, broker.Retained()[camera+"state"], `"stranger":true`, "the sensor is on before the event")
	for _, text := range broker.Heard(camera + "state") {
		state := decode[struct {
			Count  int
			People []string
		}](t, text)
		assert.GreaterOrEqual(t, state.Count, len(state.People), text)
	}
}

// webhookSettings returns a settings file, and the bodies that its receiver gets.
func webhookSettings(t testing.TB) (string, *transcript) {
	bodies := &transcript{}
	web := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(bodies, "%s\n", body)
	}))
	t.Cleanup(web.Close)
	return testkit.File(t, t.TempDir(), "facelive.yml", fmt.Appendf(nil, "webhooks: [{url: %q, secret: whsec_%s}]", web.URL, strings.Repeat("A", 32))), bodies
}

func TestWebhooksOfAVisit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", awkward, u.grace)
	settings, bodies := webhookSettings(t)
	clip := testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, 5*time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, 5*time.Second))
	log := u.run(0, "run", "--listen", "127.0.0.1:0", "--log-format", "json", "--config", settings, testkit.Video(t, clip)).err
	assert.Contains(t, lines[map[string]any](t, log)[0]["msg"], "Open http")

	names := map[notify.Type]*string{}
	got := lines[struct {
		Type notify.Type
		Data notify.Visit
	}](t, bodies.String())
	for _, n := range got {
		names[n.Type] = n.Data.Name
	}
	assert.Len(t, got, 4)
	assert.Equal(t, map[notify.Type]*string{"person.arrived": new(awkward), "person.departed": new(awkward), "stranger.arrived": nil, "stranger.departed": nil}, names)
}

func TestWebhooksOfAKiosk(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "people", "import", testkit.File(t, t.TempDir(), "roster.csv", []byte("name,id,pin\n"+awkward+",7,1234")))
	settings, bodies := webhookSettings(t)
	r := u.start("kiosk", "--pack", "classic", "--config", settings)
	response, err := http.Post(r.address+"kiosk/pin", "application/json", strings.NewReader(`{"id": "7", "pin": "1234"}`))
	require.NoError(t, err)
	response.Body.Close()
	soon(t, "a webhook", func() bool { return bodies.String() != "" })
	got := decode[struct {
		Type string
		Data store.Record
	}](t, bodies.String())
	assert.Equal(t, []string{"kiosk.recorded", awkward, "7", "in"}, []string{got.Type, got.Data.Name, got.Data.Badge, string(got.Data.Kind)})
}

func scrape(t testing.TB, address string) string {
	response, err := http.Get(address + "metrics")
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(text)
}

func TestMetrics(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", "Grace", u.grace)
	r := u.serve("--loop", "door="+testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, 240, 0, 3*time.Second))))
	soon(t, "a verdict", func() bool { return strings.Contains(r.out.String(), "Grace arrived") })
	request, err := http.NewRequest(http.MethodPatch, r.address+"api/cameras/door", strings.NewReader(`{"paused": true}`))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	response.Body.Close()
	soon(t, "the state", func() bool {
		return strings.Contains(scrape(t, r.address), `facelive_camera_state{camera="door",state="paused"} 1`)
	})

	text := scrape(t, r.address)
	for _, series := range []string{
		`frames_total{camera="door"}`, `frames_analysed_total{camera="door"}`, `delay_seconds_count{camera="door"}`, `people`,
		`stage_seconds_count{stage="detect"}`, `stage_seconds_count{stage="embed"}`, `stage_seconds_count{stage="judge"}`, `verdicts_total{camera="door",status="known"}`,
	} {
		assert.Regexp(t, `\n\Qfacelive_`+series+`\E [1-9]`, text)
	}
	assert.Contains(t, text, `facelive_frames_dropped_total{camera="door"}`)
	assert.Contains(t, text, `state="online"} 0`)
	assert.NotContains(t, text, "Grace")
	problems, err := promlint.New(strings.NewReader(text)).Lint()
	require.NoError(t, err)
	assert.Empty(t, problems)
}
