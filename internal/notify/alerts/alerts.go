// Package alerts tells people's phones and mailboxes who has come, by rules. An alert waits in
// the outbox with no name and no picture: both are read as it is sent, so that erasure and blur hold.
package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/notify/outbox"
	"facelive/internal/store"
)

// Options are a sender's sources.
type Options struct {
	Store *store.Store
	// Settings gives the rules and the base address, which may change at any time.
	Settings func() config.Config
	// Picture returns a sighting's face, unless that is to be hidden.
	Picture    func(sighting string) ([]byte, error)
	SeenBefore func(ctx context.Context, sighting string) (bool, error)
	Log        *slog.Logger
}

// Sender takes one notice at a time.
type Sender struct {
	Options
	lines map[string]*outbox.Line // by the destination's name, in lower case
}

// New takes destinations that have been checked.
func New(o Options, destinations []config.Destination) *Sender {
	s := &Sender{o, map[string]*outbox.Line{}}
	for i, d := range destinations {
		log := o.Log.With("destination", i+1, "service", d.Service) // its name may be a person's
		s.lines[strings.ToLower(d.Name)] = outbox.NewLine(o.Store, d.Key(), log, func(ctx context.Context, letter store.Webhook) error { return s.deliver(ctx, d, letter) })
	}
	return s
}

// Run delivers until ctx ends, and then for a moment more whatever is due.
func (s *Sender) Run(ctx context.Context) {
	var delivering sync.WaitGroup
	defer delivering.Wait()
	delivering.Go(func() { outbox.Run(ctx, s.Store, s.Log, slices.Collect(maps.Values(s.lines))) })
	for ticks := time.Tick(10 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks: // somebody whom a rule names may have been enrolled, and may be renamed next
			for _, r := range s.Settings().Alerts.Rules {
				Resolve(s.Store, r)
			}
		}
	}
}

// arrival is an alert as it waits.
type arrival struct {
	Visit      string    `json:"visit"`
	Track      int       `json:"track"`
	Camera     string    `json:"camera"`
	Time       time.Time `json:"time"` // in its rule's zone
	SeenBefore bool      `json:"seen_before,omitempty"`
}

// Tell puts one alert in the outbox of each destination that any rule sends an arrival to. It waits for no network.
func (s *Sender) Tell(n notify.Notice) {
	visit, is := n.Data.(notify.Visit)
	if !is || n.Type != notify.PersonArrived && n.Type != notify.StrangerArrived {
		return
	}
	var sighting string
	if visit.Sighting != nil {
		sighting = *visit.Sighting
	}
	rules, again := s.matching(n, sighting)
	told := map[string]bool{}
	for _, r := range rules {
		body, _ := json.Marshal(arrival{visit.Visit, visit.Track, n.Camera, r.Local(n.Time), again}) // it always encodes
		for _, name := range r.To {
			if line := s.lines[strings.ToLower(name)]; line != nil && !told[name] {
				told[name] = true
				line.Post(store.Webhook{ID: n.ID, Body: body, Sighting: sighting}, n.Person)
			}
		}
		if r.CooldownMinutes > 0 {
			s.logFailure(s.Store.SetLastAlert(r.ID(), n.Person, n.Time))
		}
	}
}

func (s *Sender) logFailure(err error) {
	if err != nil {
		s.Log.Error("the alerts cannot use the database", "reason", err)
	}
}

func (s *Sender) deliver(ctx context.Context, d config.Destination, letter store.Webhook) error {
	m, err := s.compose(letter)
	if errors.Is(err, store.ErrNotFound) { // erased, so there is nothing to tell
		return nil
	}
	if err != nil {
		return err
	}
	err = send(ctx, d, m)
	if ctx.Err() == nil {
		s.logFailure(s.Store.NoteDelivery(d.Key(), err))
	}
	return err
}

func (s *Sender) compose(letter store.Webhook) (m message, err error) {
	var a arrival
	if err := json.Unmarshal(letter.Body, &a); err != nil {
		return m, outbox.Failure{Reason: "the stored alert cannot be read", Outcome: outbox.Refused}
	}
	who := "A stranger"
	if a.SeenBefore {
		who = "A stranger seen before"
	}
	if letter.Person != "" {
		p, err := s.Store.Person(letter.Person)
		if err != nil {
			return m, err
		}
		who = p.Name
	}
	sighting, page := letter.Sighting, "/#/activity"
	if sighting == "" { // a face that is hard to judge is stored late
		sighting = s.Store.SightingOf(a.Visit, a.Track)
	}
	if sighting != "" {
		switch m.Picture, err = s.Picture(sighting); {
		case errors.Is(err, store.ErrNotFound):
			return m, err
		case !errors.Is(err, cameras.ErrBlurred): // the words are worth sending without it
			s.logFailure(err)
		}
		page += "?sighting=" + sighting
	}
	if base := s.Settings().BaseURL; base != "" {
		m.Link = base + page
	}
	m.ID, m.Time = letter.ID, a.Time
	m.Title, m.Text = fmt.Sprintf("%s at %s", who, a.Camera), "Seen at "+a.Time.Format("15:04 on Mon 2 Jan")+"."
	return m, nil
}
