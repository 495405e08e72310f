package web

import (
	"net/http"
	"slices"

	"facelive/internal/config"
	"facelive/internal/notify/homeassistant"
	"facelive/internal/notify/webhook"
	"facelive/internal/setup"
)

// shownWebhook has its secret only in the reply that makes it.
type shownWebhook struct {
	ID string `json:"id"`
	config.Webhook
	Fixed bool `json:"fixed"`
}

func (s *server) shownWebhook(h config.Webhook) shownWebhook {
	shown := shownWebhook{h.ID(), h, slices.Contains(s.Setup.Fixed(), h.ID())}
	shown.URL, shown.Secret = config.Masked(h.URL), ""
	return shown
}

func (s *server) showSettings(w http.ResponseWriter, _ *http.Request) error {
	settings, hooks := s.Hub.Settings(), []shownWebhook{}
	for _, h := range settings.Webhooks {
		hooks = append(hooks, s.shownWebhook(h))
	}
	broker := struct {
		config.MQTT
		HasPassword bool `json:"has_password"`
	}{settings.MQTT, settings.MQTT.Password != ""}
	broker.Password = ""
	used, err := s.Library.Store.ClipBytes()
	if err != nil {
		return err
	}
	return reply(w, map[string]any{
		"strictness": settings.Strictness, "keep": settings.Keep, "clip_bytes": used, "base_url": settings.BaseURL,
		"mqtt": broker, "webhooks": hooks, "fixed": s.Setup.Fixed(),
	})
}

func (s *server) changeSettings(w http.ResponseWriter, r *http.Request) error {
	var change setup.Change
	if err := readJSON(w, r, &change); err != nil {
		return err
	}
	if err := s.Setup.ChangeSettings(change); err != nil {
		return err
	}
	return s.showSettings(w, r)
}

// tested answers a test of a destination.
func tested(w http.ResponseWriter, err error) error {
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	return done(w, nil)
}

func (s *server) testBroker(w http.ResponseWriter, r *http.Request) error {
	var patch setup.Patch
	if err := readJSON(w, r, &patch); err != nil {
		return err
	}
	broker, err := setup.EditedBroker(s.Hub.Settings().MQTT, patch)
	if err != nil {
		return err
	}
	return tested(w, homeassistant.Test(r.Context(), broker))
}

func (s *server) saveWebhook(w http.ResponseWriter, r *http.Request) error {
	var patch setup.Patch
	if err := readJSON(w, r, &patch); err != nil {
		return err
	}
	h, err := s.Setup.SaveWebhook(r.PathValue("id"), patch)
	if err != nil {
		return err
	}
	shown := s.shownWebhook(h)
	if r.Method != http.MethodPost {
		return reply(w, shown)
	}
	shown.Secret = h.Secret
	return replyWith(w, http.StatusCreated, shown)
}

func (s *server) removeWebhook(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.Setup.RemoveWebhook(r.PathValue("id")))
}

func (s *server) testWebhook(w http.ResponseWriter, r *http.Request) error {
	h, err := s.Setup.Webhook(r.PathValue("id"))
	if err != nil {
		return err
	}
	return tested(w, webhook.Test(r.Context(), h))
}

// Finding is one result of `facelive doctor`.
type Finding struct {
	Name string `json:"name"`
	// Mark is ok, note or FAIL.
	Mark string `json:"mark"`
	Text string `json:"text"`
}

func (s *server) doctor(w http.ResponseWriter, _ *http.Request) error { return reply(w, s.Doctor()) }
