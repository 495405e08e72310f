package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"facelive/internal/kiosk/roster"
	"facelive/internal/store"
)

// rosterRow never holds a PIN.
type rosterRow struct {
	Row    int    `json:"row"`
	Result string `json:"result"`
	Person string `json:"person,omitempty"`
	rosterEntry
	Was    *rosterEntry `json:"was,omitempty"`
	NewPIN bool         `json:"new_pin"`
	// Photo is the cell as it stands. It is for the client, and is never opened here.
	Photo string `json:"photo"`
	// NoFace says why a roster cannot give them one.
	NoFace string `json:"no_face,omitempty"`
}

type rosterEntry struct {
	Name  string `json:"name"`
	ID    string `json:"id"`
	Group string `json:"group"`
}

func replyRoster(w http.ResponseWriter, changes []roster.Change, unused []string) error {
	rows := make([]rosterRow, len(changes))
	for i, c := range changes {
		m := c.Member
		rows[i] = rosterRow{Row: c.Row.Number, Result: c.Action, Person: m.Person, rosterEntry: rosterEntry{m.Name, m.Badge, m.Group}, NewPIN: c.NewPIN, Photo: c.Row.Photo}
		if c.Action == roster.Updated {
			rows[i].Was = &rosterEntry{c.Before.Name, c.Before.Badge, c.Before.Group}
		}
		if err := m.CheckConsent(false); err != nil {
			rows[i].NoFace = err.Error()
		}
	}
	return reply(w, map[string]any{"rows": rows, "unused": append([]string{}, unused...), "preview": roster.Fingerprint(changes)})
}

// withRoster reads a roster from a request's body, and works out what it would change.
func (s *server) withRoster(use func(*http.Request, []roster.Change) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		release, err := s.uploads.take("uploads can be under way at once")
		if err != nil {
			return err
		}
		defer release()
		file, err := io.ReadAll(http.MaxBytesReader(w, r.Body, roster.MaxBytes))
		if err != nil {
			return err
		}
		rows, unused, err := roster.Parse(bytes.NewReader(file))
		if err != nil {
			return refuse(http.StatusUnprocessableEntity, "%v", err)
		}
		changes, err := roster.Preview(r.Context(), s.Library.Store, rows, func(int, int) {})
		if err == nil {
			err = use(r, changes)
		}
		switch {
		case errors.Is(err, roster.ErrStale):
			return refuse(http.StatusConflict, "%v", err)
		case err != nil:
			return err
		}
		return replyRoster(w, changes, unused)
	}
}

func previewRoster(*http.Request, []roster.Change) error { return nil }

func (s *server) importRoster(r *http.Request, changes []roster.Change) error {
	switch preview := r.URL.Query().Get("preview"); {
	case preview == "":
		return refuse(http.StatusBadRequest, "give as preview what /api/roster/preview answers for this file")
	case preview != roster.Fingerprint(changes):
		return roster.ErrStale
	}
	if err := roster.HashPINs(r.Context(), changes, func(int, int) {}); err != nil {
		return err
	}
	return roster.Apply(s.Library.Store, changes)
}

// rosterPhoto differs from any other upload in that it cannot renew a consent that was withdrawn.
func (s *server) rosterPhoto(w http.ResponseWriter, r *http.Request) error {
	options, errOptions := enrolOptions(r)
	options.Bulk = true
	m, errMember := s.Library.Store.Member(r.PathValue("id"))
	if err := errors.Join(errOptions, errMember, m.CheckConsent(false)); err != nil {
		return err
	}
	return s.withUpload(w, r, func(path string) error {
		began := store.Moment{Time: time.Now()}
		person, err := s.Library.Store.Person(m.Person)
		if err != nil {
			return err
		}
		person, offer, err := s.registry(r.Context()).EnrolFile(r.Context(), person, path, options)
		switch {
		case err != nil:
			return err
		case offer.Err != nil:
			return refusal(offer.Err)
		}
		if err := s.Library.Store.CreditRoster(person.ID, began); err != nil {
			return err
		}
		return reply(w, person)
	})
}
