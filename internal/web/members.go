package web

import (
	"fmt"
	"net/http"
	"strings"

	"facelive/internal/config"
	"facelive/internal/kiosk"
	"facelive/internal/people"
	"facelive/internal/store"
)

func (s *server) listMembers(w http.ResponseWriter, _ *http.Request) error {
	members, err := s.Library.Store.Members()
	if err != nil {
		return err
	}
	return reply(w, members)
}

func (s *server) showMember(w http.ResponseWriter, r *http.Request) error {
	m, err := s.Library.Store.Member(r.PathValue("id"))
	if err != nil {
		return err
	}
	consents, err := s.Library.Store.Consents(m.Person)
	if err != nil {
		return err
	}
	return reply(w, struct {
		store.Member
		HasPIN   bool            `json:"has_pin"`
		Consents []store.Consent `json:"consents"`
	}{m, m.PIN != "", consents})
}

func (s *server) changeMember(w http.ResponseWriter, r *http.Request) error {
	var change struct {
		ID, Group, PIN *string
		Active         *bool
	}
	if err := readJSON(w, r, &change); err != nil {
		return err
	}
	m, err := s.Library.Store.Member(r.PathValue("id"))
	for given, field := range map[*string]*string{change.ID: &m.Badge, change.Group: &m.Group} {
		if given == nil || err != nil {
			continue
		}
		*field = strings.TrimSpace(*given)
		if *field != "" {
			*field, err = store.CleanName(*field)
		}
	}
	if change.PIN != nil && err == nil {
		m.PIN, err = kiosk.HashPIN(*change.PIN)
	}
	if err == nil {
		err = s.Library.Store.SaveMembers(&m)
	}
	switch {
	case change.Active == nil || err != nil:
	case *change.Active:
		err = s.Library.Store.Activate(m.Person)
	default:
		return s.eraseUnasked(w, r, people.Membership)
	}
	return done(w, err)
}

func (s *server) withdrawConsent(w http.ResponseWriter, r *http.Request) error {
	return s.eraseUnasked(w, r, people.Consent)
}

func (s *server) showConsent(w http.ResponseWriter, _ *http.Request) error {
	text, err := s.Library.Store.Setting(store.ConsentText)
	if err != nil {
		return err
	}
	return reply(w, map[string]string{"text": text})
}

func (s *server) changeConsent(w http.ResponseWriter, r *http.Request) error {
	const longest = 20_000
	var given struct{ Text string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	given.Text = strings.TrimSpace(given.Text)
	if given.Text == "" || len(given.Text) > longest {
		return config.Mistake{Place: "text", Advice: fmt.Sprintf("give a text, of at most %d bytes", longest)}
	}
	return done(w, s.Library.Store.SetSetting(store.ConsentText, given.Text))
}
