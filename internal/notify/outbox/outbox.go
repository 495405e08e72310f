// Package outbox delivers letters that wait in the database, so that they outlast an outage
// and a restart. Each receiver has a line of its own, and holds up no other.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"facelive/internal/store"
)

const (
	// mostWaiting and oldest bound what waits for one receiver.
	mostWaiting = 10_000
	oldest      = 72 * time.Hour
	// farewell is how long a stop waits for the last deliveries.
	farewell = 2 * time.Second
)

// Outcome says what follows from a failure.
type Outcome int

// The outcomes.
const (
	Away    Outcome = iota // the receiver is left alone for a while
	Later                  // this letter is tried again, and others go on
	Refused                // this letter is given up
	Gone                   // so is the receiver, until the next start
)

// Failure is an error with an outcome. Any other error means [Away].
type Failure struct {
	Reason  string
	Outcome Outcome
	// Wait is the least for which the receiver is left alone.
	Wait time.Duration
}

func (f Failure) Error() string { return f.Reason }

// Line is the way to one receiver. It is safe for concurrent use.
type Line struct {
	store *store.Store
	key   string
	log   *slog.Logger
	send  func(context.Context, store.Webhook) error
	wake  chan struct{}
	gone  atomic.Bool
}

// NewLine takes a key that stands for the receiver. The errors of send are logged, so they must hold no secret.
func NewLine(s *store.Store, key string, log *slog.Logger, send func(context.Context, store.Webhook) error) *Line {
	return &Line{store: s, key: key, log: log, send: send, wake: make(chan struct{}, 1)}
}

// Post stores a letter about a person, or about none. It waits for no network.
func (l *Line) Post(letter store.Webhook, person string) {
	if l.gone.Load() {
		return
	}
	letter.Endpoint = l.key
	switch dropped, err := l.store.QueueWebhook(letter, person, mostWaiting); {
	case err != nil:
		l.log.Error("a message cannot be stored, and is lost", "reason", err)
	case dropped > 0:
		l.log.Warn("the outbox is full, so its oldest message is dropped")
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Run delivers until ctx ends, and then for a moment more whatever is due.
func Run(ctx context.Context, s *store.Store, log *slog.Logger, lines []*Line) {
	sending, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	expire := func() { // also those of a receiver that is no longer in the settings
		if dropped, err := s.ExpireWebhooks(time.Now().Add(-oldest)); dropped > 0 || err != nil {
			log.Warn("webhooks and alerts that waited for three days are given up", "count", dropped, "reason", err)
		}
	}
	expire()
	var all sync.WaitGroup
	for _, l := range lines {
		all.Go(func() { l.serve(ctx, sending) })
	}
	for hourly := time.Tick(time.Hour); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-hourly:
			expire()
		}
	}
	defer time.AfterFunc(farewell, stop).Stop()
	all.Wait()
}

// serve sends the letters, oldest first. Once ctx has ended, it stops at the first that fails.
func (l *Line) serve(ctx, sending context.Context) {
	for failures := 0; !l.gone.Load(); {
		shuttingDown := ctx.Err() != nil
		letter, err := l.store.DueWebhook(l.key)
		pause, wake := time.Second, l.wake
		if err == nil {
			pause, err = l.try(sending, letter, &failures)
			wake = nil
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			l.log.Error("the outbox cannot be used", "reason", err)
			pause = time.Minute
		}
		if shuttingDown && pause > 0 {
			return
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(pause):
		}
	}
}

// try makes one attempt, and returns how long to leave the receiver alone.
func (l *Line) try(ctx context.Context, letter store.Webhook, failures *int) (pause time.Duration, err error) {
	err = l.send(ctx, letter)
	failure, _ := errors.AsType[Failure](err)
	switch {
	case err == nil:
		if *failures > 0 {
			l.log.Info("messages are delivered again")
		}
		*failures = 0
		return 0, l.store.DropWebhook(letter)
	case ctx.Err() != nil:
		return time.Second, nil
	case failure.Outcome == Gone:
		l.log.Error("the receiver says that it is gone for good, so it gets nothing until the next start")
		l.gone.Store(true)
		return 0, l.store.DropWebhook(letter)
	case failure.Outcome == Refused:
		l.log.Error("a message is refused, and is given up", "reason", err)
		return 0, l.store.DropWebhook(letter)
	case failure.Outcome == Away:
		pause = backoff(*failures, 5*time.Minute)
	}
	*failures++
	if *failures == 1 {
		l.log.Warn("a message cannot be delivered; it will be tried again", "reason", err)
	}
	return max(pause, min(failure.Wait, time.Hour)), l.store.PostponeWebhook(letter, time.Now().Add(backoff(letter.Tries, time.Hour)))
}

// backoff returns a wait that grows by half with each failure. That is gentler than doubling,
// so delivery resumes soon after a receiver comes back.
func backoff(failures int, limit time.Duration) time.Duration {
	seconds := min(math.Pow(1.5, float64(failures)), limit.Seconds())
	return time.Duration(seconds * (0.75 + rand.Float64()/4) * float64(time.Second))
}
