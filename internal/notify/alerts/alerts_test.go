package alerts

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/recognize"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serving(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func options(t *testing.T, s *store.Store, rules ...config.Rule) Options {
	return Options{
		Store: s, Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Settings: func() config.Config { return config.Config{Alerts: config.Alerts{Rules: rules}} },
		Picture: func(string) ([]byte, error) { return picture, nil }, SeenBefore: func(context.Context, string) (bool, error) { return true, nil },
	}
}

func arrive(camera, person string, minute int64, sighting *string) notify.Notice {
	n := notify.Notice{ID: uuid.NewString(), Type: notify.PersonArrived, Time: time.Unix(1e9+60*minute, 0), Camera: camera, Person: person, Data: notify.Visit{Sighting: sighting}}
	if person == "" {
		n.Type = notify.StrangerArrived
	}
	return n
}

func TestRulesFollowTheirPeopleAndCamerasAndCoolDown(t *testing.T) {
	t.Parallel()
	s, to := testkit.Store(t, t.TempDir()), config.Words{"phone"}
	ada, bob, eve := must(s.AddPerson("Ada", false)), must(s.AddPerson("Bob", false)), must(s.AddPerson("Eve", false))
	require.NoError(t, s.SetPaused("door", false))
	o := options(t, s, config.Rule{Name: "a", People: config.Words{"ada"}, CooldownMinutes: 10, To: to},
		config.Rule{Name: "b", People: config.Words{must(s.Alias("Ada"))}, Cameras: config.Words{"Door"}, To: to},
		config.Rule{Name: "c", Who: config.Words{config.SeenBefore}, To: to})
	alerts := func(n notify.Notice) int { // each time as after a restart
		before := must(s.WaitingWebhooks())
		New(o, []config.Destination{{Name: "phone"}}).Tell(n)
		return must(s.WaitingWebhooks()) - before
	}
	assert.Equal(t, 1, alerts(arrive("door", ada.ID, 0, nil)), "two rules")
	assert.Equal(t, 0, alerts(arrive("yard", ada.ID, 9, nil)))
	assert.Equal(t, 1, alerts(arrive("yard", ada.ID, 10, nil)))
	assert.Equal(t, 0, alerts(arrive("door", bob.ID, 10, nil)))

	require.NoError(t, s.RenameCamera("door", "porch"))
	must(s.Merge(ada.ID, bob.ID, "test", nil))
	assert.Equal(t, 0, alerts(arrive("yard", bob.ID, 11, nil)), "the cool-down follows too")
	assert.Equal(t, 1, alerts(arrive("porch", bob.ID, 12, nil)))
	assert.Equal(t, 1, alerts(arrive("yard", bob.ID, 20, nil)))
	require.NoError(t, s.Erase(bob.ID, nil))
	assert.Equal(t, 0, alerts(arrive("porch", eve.ID, 60, nil)))
	assert.Equal(t, 0, alerts(arrive("porch", "", 60, nil)))

	seen := must(s.SaveSighting(store.Sighting{Visit: "v", Camera: "porch", Status: recognize.Unknown}, store.Faces{Network: "n", Samples: []face.Sample{{Vector: face.Vector{1}, Quality: 1}}}))
	assert.Equal(t, 1, alerts(arrive("porch", "", 60, &seen)))
	require.NoError(t, s.Erase(eve.ID, []string{seen}))
	assert.Zero(t, must(s.WaitingWebhooks()), "what waited goes with a person, and with a sighting")
}

func TestAnAlertOutlastsARestartButNotARefusalAndWaitsForNoOther(t *testing.T) {
	t.Parallel()
	var status atomic.Int64
	status.Store(503)
	s, release := testkit.Store(t, t.TempDir()), make(chan struct{})
	phone := config.Destination{Name: "phone", Service: config.Ntfy, Server: serving(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
		fmt.Fprint(w, `{"id": "1"}`)
	})}
	slow := config.Destination{Name: "slow", Service: config.Ntfy, Server: serving(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-release
	})}
	start := func() (*Sender, func()) {
		sender := New(options(t, s, config.Rule{Who: config.Words{config.Stranger}, To: config.Words{"slow", "phone"}}), []config.Destination{slow, phone})
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { sender.Run(ctx) })
		return sender, func() { cancel(); running.Wait() }
	}
	await := func(waiting int, mended bool) {
		assert.Eventually(t, func() bool {
			n, last, _ := s.Deliveries(phone.Key())
			return n == waiting && last != nil && last.Mended == mended
		}, 10*time.Second, 10*time.Millisecond)
	}
	sender, stop := start()
	sender.Tell(arrive("door", "", 0, nil))
	await(1, false)
	close(release)
	stop()
	status.Store(200)
	sender, stop = start()
	defer stop()
	await(0, true)
	status.Store(403)
	sender.Tell(arrive("door", "", 1, nil))
	await(0, false)
}
