package webhook

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/notify/outbox"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

const secret = "whsec_MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIz"

// receiver checks each signature, and passes on each id with the status that it answered.
func receiver(t *testing.T, answer func(id string) int) (config.Webhook, chan string) {
	verifier, err := standard.NewWebhook(secret)
	require.NoError(t, err)
	got := make(chan string, 100)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, verifier.Verify(body, r.Header))
		id := r.Header.Get("webhook-id")
		status := answer(id)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		got <- fmt.Sprint(id, " ", status)
	}))
	t.Cleanup(web.Close)
	return config.Webhook{URL: web.URL, Secret: secret}, got
}

func start(t *testing.T, s *store.Store, hook config.Webhook) (sender *Sender, stop func()) {
	sender, err := New(s, []config.Webhook{hook}, slog.New(slog.NewTextHandler(t.Output(), nil)))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { sender.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return sender, stop
}

func waiting(t *testing.T, s *store.Store) int {
	n, err := s.WaitingWebhooks()
	require.NoError(t, err)
	return n
}

func TestAWebhookOutlastsAnOutageAndARestartWithItsID(t *testing.T) {
	var status atomic.Int64
	status.Store(503)
	s := testkit.Store(t, t.TempDir())
	hook, got := receiver(t, func(string) int { return int(status.Load()) })
	sender, stop := start(t, s, hook)
	sender.Tell(notify.Notice{ID: "a"})
	assert.Equal(t, "msg_a 503", <-got)
	sender.Tell(notify.Notice{ID: "b"})
	stop()
	for len(got) > 0 {
		<-got
	}
	status.Store(204)
	_, stop = start(t, s, hook)
	assert.ElementsMatch(t, []string{"msg_a 204", "msg_b 204"}, []string{<-got, <-got})
	stop()
	assert.Zero(t, waiting(t, s))
}

func TestARefusedWebhookHoldsUpNoOtherAndGoneEndsAll(t *testing.T) {
	s := testkit.Store(t, t.TempDir())
	hook, got := receiver(t, func(id string) int { return map[string]int{"msg_a": 307, "msg_b": 200, "msg_c": 410}[id] })
	sender, stop := start(t, s, hook)
	for _, id := range []string{"a", "b", "c"} {
		sender.Tell(notify.Notice{ID: id})
	}
	var answers []string
	for answer := ""; answer != "msg_c 410"; answers = append(answers, answer) {
		answer = <-got
	}
	stop()
	assert.Subset(t, answers, []string{"msg_a 307", "msg_b 200"})
	sender.Tell(notify.Notice{ID: "d"})
	assert.Equal(t, 1, waiting(t, s), "only a, since a redirect is a failure")
}

func TestFiltersAndTheCoolDown(t *testing.T) {
	e := &endpoint{told: map[[3]string]time.Time{}}
	e.Events, e.People, e.Cameras, e.CooldownSeconds = []string{"person.arrived", "stranger", "kiosk"}, []string{" ZOË", "id-2"}, []string{"Door"}, 60
	for _, c := range []struct {
		second               int64
		kind                 notify.Type
		camera, person, name string
		want                 bool
	}{
		{0, notify.PersonArrived, "door", "id-1", "Zoë", true}, {59, notify.PersonArrived, "door", "id-1", "Zoë", false},
		{60, notify.PersonArrived, "door", "id-1", "Zoë", true}, {61, notify.PersonArrived, "door", "id-2", "Bob", true},
		{200, notify.PersonDeparted, "door", "id-1", "Zoë", false}, {200, notify.PersonArrived, "yard", "id-1", "Zoë", false},
		{200, notify.StrangerArrived, "door", "", "", false},
		{200, notify.KioskRecorded, "", "id-2", "Bob", true}, {201, notify.KioskRecorded, "", "id-2", "Bob", true},
	} {
		n := notify.Notice{Type: c.kind, Time: time.Unix(c.second, 0), Camera: c.camera, Person: c.person, Name: c.name}
		assert.Equal(t, c.want, e.wants(n) && e.cooled(n), c)
	}
}

func TestAFilterThatMatchesNothingIsPointedOut(t *testing.T) {
	s, log := testkit.Store(t, t.TempDir()), &strings.Builder{}
	_, err := s.AddPerson("Ada", false)
	require.NoError(t, err)
	sender, err := New(s, []config.Webhook{{Secret: secret, People: []string{"ada", "Bob"}, Cameras: []string{"Door", "dor"}}}, slog.New(slog.NewTextHandler(log, nil)))
	require.NoError(t, err)
	sender.WarnOfFilters([]string{"door"})
	assert.Regexp(t, `^.*people.*entry=2\n.*cameras.*entry=dor\n$`, log.String())
}

func TestTheOutboxIsBoundedAndForgetsTheErased(t *testing.T) {
	s := testkit.Store(t, t.TempDir())
	ada, err := s.AddPerson("Ada", false)
	require.NoError(t, err)
	for i, person := range []string{"", "", ada.ID, "erased meanwhile"} {
		_, err := s.QueueWebhook(store.Webhook{ID: fmt.Sprint(i), Endpoint: "e", Body: []byte("{}")}, person, 2)
		require.NoError(t, err)
	}
	require.NoError(t, s.Erase(ada.ID, nil))
	due, err := s.DueWebhook("e")
	require.NoError(t, err)
	assert.Equal(t, []any{"1", 1}, []any{due.ID, waiting(t, s)})
}

func TestRetryAfter(t *testing.T) {
	for text, want := range map[string]time.Duration{"7": 7 * time.Second, "99999999999": time.Hour, "Fri, 31 Dec 2100 23:59:59 GMT": time.Hour, "": 0} {
		assert.Equal(t, want, max(outbox.RetryAfter(&http.Response{Header: http.Header{"Retry-After": {text}}}), 0), text)
	}
}
