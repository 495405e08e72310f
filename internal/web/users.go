package web

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"

	"facelive/internal/store"
	"facelive/internal/web/accounts"
)

func (s *server) listAccounts(kind store.AccountKind) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		all, err := s.Library.Store.Accounts(kind)
		if err != nil {
			return err
		}
		return reply(w, all)
	}
}

func (s *server) removeAccount(kind store.AccountKind) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		defer s.grants.check()
		return done(w, s.Library.Store.RemoveAccount(kind, r.PathValue("id"), false))
	}
}

func (s *server) addUser(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		Name, Password, Role string
		Cameras              []string
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	user, err := accounts.Rights(s.Library.Store, store.Account{Name: given.Name}, given.Role, given.Cameras)
	if err == nil {
		user.Hash, err = accounts.Hash(given.Password)
	}
	if err == nil {
		user, err = s.Library.Store.AddUser(user)
	}
	if err == nil && callerOf(r.Context()).ID == "" { // they needed no login until now
		err = s.startSession(w, r, user)
	}
	if err == nil {
		_, _, err = s.lock() // makes the token's file
	}
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, user)
}

func (s *server) changeUser(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		Role     string
		Cameras  json.RawMessage // null is not the same as left out
		Password *string
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	user, err := s.Library.Store.Account(store.User, r.PathValue("id"))
	if err != nil {
		return err
	}
	role := cmp.Or(given.Role, string(user.Role))
	var cameras []string
	if given.Cameras == nil && role == string(store.Viewer) {
		cameras = user.Cameras
	} else if given.Cameras != nil && json.Unmarshal(given.Cameras, &cameras) != nil {
		return refuse(http.StatusBadRequest, "cameras must be a list of names or ids, or null for all")
	}
	defer s.grants.check()
	user, err = accounts.Rights(s.Library.Store, user, role, cameras)
	if err == nil && given.Password != nil {
		user.Hash, err = accounts.Hash(*given.Password)
	}
	if err == nil && (given.Role != "" || given.Cameras != nil) {
		err = s.Library.Store.SetRights(user)
	}
	if err == nil && given.Password != nil {
		err = s.setPassword(w, r, user)
	}
	if err != nil {
		return err
	}
	return reply(w, user)
}

// setPassword logs the user out everywhere but here.
func (s *server) setPassword(w http.ResponseWriter, r *http.Request, user store.Account) error {
	c := callerOf(r.Context())
	err := s.Library.Store.SetPassword(user.ID, user.Hash, c.session.ID)
	if err == nil && c.ID == user.ID {
		s.setCookie(w, r, markCookie, accounts.Mark(user))
	}
	return err
}

func (s *server) changePassword(w http.ResponseWriter, r *http.Request) error {
	user := callerOf(r.Context()).Account
	if user.Kind != store.User {
		return refuse(http.StatusForbidden, "only a user who has logged in has a password")
	}
	var given struct{ Current, Password string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	_, err := s.gate.Check(s.Library.Store, accounts.Attempt{Name: user.Name, Password: given.Current, Mark: accounts.Mark(user)})
	if tooMany, is := errors.AsType[accounts.TooMany](err); is {
		w.Header().Set("Retry-After", strconv.Itoa(tooMany.Seconds))
	}
	if errors.Is(err, accounts.ErrWrong) {
		return refuse(http.StatusForbidden, "the current password is wrong")
	}
	if err == nil {
		user.Hash, err = accounts.Hash(given.Password)
	}
	if err != nil {
		return err
	}
	defer s.grants.check()
	return done(w, s.setPassword(w, r, user))
}

func (s *server) addToken(w http.ResponseWriter, r *http.Request) error {
	var given struct {
		Name, Role string
		Cameras    []string
	}
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	secret := tokenPrefix + rand.Text()
	a, err := accounts.Rights(s.Library.Store, store.Account{Name: given.Name}, given.Role, given.Cameras)
	if err == nil {
		a, err = s.Library.Store.AddToken(a, secret)
	}
	if err != nil {
		return err
	}
	return replyWith(w, http.StatusCreated, struct {
		store.Account
		Token string `json:"token"`
	}{a, secret})
}

func (s *server) listSessions(w http.ResponseWriter, r *http.Request) error {
	sessions, err := s.Library.Store.Sessions()
	if err != nil {
		return err
	}
	type shown struct {
		store.Session
		Current bool `json:"current"`
	}
	all := []shown{}
	for _, session := range sessions {
		all = append(all, shown{session, session.ID == callerOf(r.Context()).session.ID})
	}
	return reply(w, all)
}

func (s *server) endLogin(w http.ResponseWriter, r *http.Request) error {
	defer s.grants.check()
	return done(w, s.Library.Store.EndSession(r.PathValue("id")))
}

func (s *server) listLog(w http.ResponseWriter, r *http.Request) error {
	limit, errLimit := number(r, "limit", 50, 500)
	before, errBefore := number(r, "before", 0, math.MaxInt32)
	if err := errors.Join(errLimit, errBefore); err != nil {
		return err
	}
	entries, err := s.Library.Store.Entries(before, limit)
	if err != nil {
		return err
	}
	return reply(w, entries)
}

// logExport fails nothing, so that data can still be got off a full disk.
func (s *server) logExport(r *http.Request, action store.Action, ids ...string) {
	if err := s.registry(r.Context()).Log(action, ids...); err != nil {
		s.Log.Warn("an export is missing from the log", "action", action, "account", callerOf(r.Context()).ID, "reason", err)
	}
}
