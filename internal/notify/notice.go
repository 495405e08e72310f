// Package notify says what other systems are told: one arrival and one departure for
// each visit, and each of a kiosk's records.
package notify

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"facelive/internal/store"
)

// Type is the kind of a notice.
type Type string

// The types.
const (
	PersonArrived    Type = "person.arrived"
	PersonDeparted   Type = "person.departed"
	StrangerArrived  Type = "stranger.arrived"
	StrangerDeparted Type = "stranger.departed"
	KioskRecorded    Type = "kiosk.recorded"
	KioskCorrected   Type = "kiosk.corrected"
)

// Notice is something that happened.
type Notice struct {
	// ID is the same if it is told again after a crash.
	ID   string    `json:"-"`
	Type Type      `json:"type"`
	Time time.Time `json:"timestamp"`
	// Data is a [Visit] or a [store.Record].
	Data any `json:"data"`

	// These repeat Data, for filters. Each may be empty.
	Camera, Person, Name string `json:"-"`
}

// Visit is somebody's stay in front of a camera.
type Visit struct {
	Visit      string     `json:"visit"`
	Camera     string     `json:"camera"`
	Track      int        `json:"track"`
	Person     *string    `json:"person"`
	Name       *string    `json:"name"`
	Confidence *float64   `json:"confidence"`
	From       time.Time  `json:"from"`
	To         *time.Time `json:"to"`
	// Sighting is null where none is kept.
	Sighting *string `json:"sighting"`
	// Picture is a link, for a destination that wants one.
	Picture string `json:"picture,omitempty"`
}

// Records tells of each record that is made or corrected, until ctx ends. They come from
// the database, so one that was made just before a crash is told at the next start.
func Records(ctx context.Context, s *store.Store, log *slog.Logger, tell func(Notice)) {
	for wait, last := time.Duration(0), false; !last; {
		select {
		case <-ctx.Done():
			last = true
		case <-time.After(wait):
		}
		wait = 250 * time.Millisecond
		news, err := s.RecordNews()
		for _, r := range news {
			n := Notice{ID: fmt.Sprintf("%s-%d", r.ID, r.Number), Type: KioskRecorded, Time: r.Made.Time, Data: r.Record, Person: r.Person, Name: r.Name}
			if r.Corrected {
				n.Type = KioskCorrected
			}
			tell(n)
		}
		if err == nil && len(news) > 0 {
			err = s.DropRecordNews(news[len(news)-1].Number)
		}
		if err != nil {
			log.Error("the kiosk's records cannot be passed on", "reason", err)
			wait = time.Minute
		}
	}
}
