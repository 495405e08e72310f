// Package webhook delivers notices in the Standard Webhooks form. Each is first put in
// an outbox in the database, and stays there until its receiver has taken it.
package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/notify/outbox"
	"facelive/internal/store"
)

// Sender is safe for concurrent use.
type Sender struct {
	// Link returns a link to a sighting's picture, or nothing. It must be set before Run.
	Link func(sighting string) string

	store     *store.Store
	log       *slog.Logger
	endpoints []*endpoint
}

type endpoint struct {
	config.Webhook
	signer *standard.Webhook
	log    *slog.Logger
	line   *outbox.Line

	mutex sync.Mutex
	told  map[[3]string]time.Time // by type, camera and person
}

// New takes settings that have been checked.
func New(s *store.Store, hooks []config.Webhook, log *slog.Logger) (*Sender, error) {
	sender := &Sender{store: s, log: log}
	for i, h := range hooks {
		signer, err := standard.NewWebhook(h.Secret)
		if err != nil {
			return nil, err
		}
		address, err := url.Parse(h.URL)
		if err != nil {
			return nil, err
		}
		e := &endpoint{Webhook: h, signer: signer, log: log.With("webhook", i+1, "host", address.Host), told: map[[3]string]time.Time{}}
		e.line = outbox.NewLine(s, h.ID(), e.log, func(ctx context.Context, waiting store.Webhook) error { return sender.deliver(ctx, e, waiting) })
		sender.endpoints = append(sender.endpoints, e)
	}
	return sender, nil
}

// WarnOfFilters points out a filter that matches nothing now, as a slip of the pen would.
func (s *Sender) WarnOfFilters(cameras []string) {
	for _, e := range s.endpoints {
		for i, who := range e.People {
			if _, err := s.store.Find(who); errors.Is(err, store.ErrNotFound) {
				e.log.Warn("an entry in this webhook's people is nobody who is enrolled", "entry", i+1) // logs hold no names
			}
		}
		for _, camera := range e.Cameras {
			if !allows([]string{camera}, cameras...) {
				e.log.Warn("an entry in this webhook's cameras is no camera", "entry", camera)
			}
		}
	}
}

// Tell puts a notice in the outbox of each receiver that wants it. It waits for no network.
func (s *Sender) Tell(n notify.Notice) {
	body, _ := json.Marshal(n) // a notice always encodes
	for _, e := range s.endpoints {
		if e.wants(n) && e.cooled(n) {
			e.line.Post(store.Webhook{ID: "msg_" + n.ID, Body: body}, n.Person)
		}
	}
}

func allows(list []string, values ...string) bool {
	return len(list) == 0 || slices.ContainsFunc(list, func(item string) bool {
		item, _ = store.CleanName(item)
		return slices.ContainsFunc(values, func(v string) bool { return v != "" && store.NameKey(v) == store.NameKey(item) })
	})
}

func (e *endpoint) wants(n notify.Notice) bool {
	family, _, _ := strings.Cut(string(n.Type), ".")
	return allows(e.Events, string(n.Type), family) && allows(e.People, n.Person, n.Name) && (n.Camera == "" || allows(e.Cameras, n.Camera))
}

// cooled reports whether the last notice of this kind is long enough ago. A kiosk's
// records all count.
func (e *endpoint) cooled(n notify.Notice) bool {
	if n.Camera == "" || e.CooldownSeconds == 0 {
		return true
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	kind := [3]string{string(n.Type), n.Camera, n.Person}
	if n.Time.Sub(e.told[kind]) < time.Duration(e.CooldownSeconds)*time.Second {
		return false
	}
	e.told[kind] = n.Time
	return true
}

// Run delivers until ctx ends, and then for a moment more whatever is due.
func (s *Sender) Run(ctx context.Context) {
	var lines []*outbox.Line
	for _, e := range s.endpoints {
		lines = append(lines, e.line)
	}
	outbox.Run(ctx, s.store, s.log, lines)
}
