package web

import (
	"errors"
	"html/template"
	"net"
	"net/http"
	"strconv"
	"strings"

	"facelive/assets"
	"facelive/internal/store"
	"facelive/internal/web/accounts"
)

const (
	cookieName = "facelive"
	markCookie = "facelive_mark"
)

var loginPage = template.Must(template.New("login").Parse(assets.Login))

// loginForm is what the page shows.
type loginForm struct {
	HasUsers, WrongToken bool
	Name, Refusal        string
}

// login takes a name and a password, or a token, from the form or from the link that `facelive run` prints.
// The form posts to its own address, so that the browser carries a deep link's fragment through to the app.
func (s *server) login(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, megabyte)
	form := loginForm{Name: r.PostFormValue("name")}
	token := strings.TrimSpace(r.FormValue("token"))
	own, needed, err := s.lock()
	asked := token != "" || r.Method == http.MethodPost
	switch {
	case err != nil:
		return err
	case needed && r.PostForm.Has("password"):
		err = s.loginByPassword(w, r, form.Name, r.PostFormValue("password"))
	case asked && (needed || strings.HasPrefix(token, tokenPrefix)):
		err = s.loginByToken(w, r, token, own)
	case needed:
		if c, _ := s.account(r); c.session.ID == "" {
			err = errNoLogin
		}
	}
	status := http.StatusUnauthorized
	tooMany, isTooMany := errors.AsType[accounts.TooMany](err)
	switch {
	case err == nil:
		http.Redirect(w, r, s.Config.Access.BasePath+"/", http.StatusSeeOther)
		return nil
	case !asked:
		status = http.StatusOK
	case errors.Is(err, errNoLogin):
		form.WrongToken = true
	case errors.Is(err, accounts.ErrWrong):
		form.Refusal = "The name or the password is wrong."
	case isTooMany:
		seconds := strconv.Itoa(tooMany.Seconds)
		w.Header().Set("Retry-After", seconds)
		status, form.Refusal = http.StatusTooManyRequests, "Too many wrong passwords. Try again in "+seconds+" s."
	default:
		return err
	}
	form.HasUsers, err = s.Library.Store.HasUsers()
	if err != nil {
		return err
	}
	writePage(w, status)
	return loginPage.Execute(w, form)
}

func (s *server) loginByPassword(w http.ResponseWriter, r *http.Request, name, password string) error {
	attempt := accounts.Attempt{Name: name, Password: password, Address: s.addressOf(r)}
	if cookie, err := r.Cookie(markCookie); err == nil {
		attempt.Mark = cookie.Value
	}
	user, err := s.gate.Check(s.Library.Store, attempt)
	if err != nil {
		return err
	}
	if err := s.startSession(w, r, user); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return accounts.ErrWrong // it was changed this moment
}

func (s *server) loginByToken(w http.ResponseWriter, r *http.Request, token, own string) error {
	c, err := s.withToken(token, own)
	switch {
	case err != nil:
		return err
	case c.ID == ownToken:
		s.setCookie(w, r, cookieName, cookieFor(own))
		return nil
	}
	return s.startSession(w, r, c.Account)
}

func (s *server) startSession(w http.ResponseWriter, r *http.Request, a store.Account) error {
	const longest = 300
	browser := r.UserAgent()
	secret, err := s.Library.Store.AddSession(a, strings.ToValidUTF8(browser[:min(len(browser), longest)], ""), s.addressOf(r))
	if err == nil {
		err = s.endSessionsOf(r) // or they would stay listed, with no browser that has them
	}
	if err != nil {
		return err
	}
	s.setCookie(w, r, cookieName, secret)
	if a.Kind == store.User {
		s.setCookie(w, r, markCookie, accounts.Mark(a))
	}
	return nil
}

// addressOf believes a proxy that was declared, if that is on this machine or a private network.
func (s *server) addressOf(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	chain := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	peer, client := net.ParseIP(host), net.ParseIP(strings.TrimSpace(chain[strings.LastIndex(chain, ",")+1:]))
	if client != nil && s.Config.Access.Proxied() && (peer.IsLoopback() || peer.IsPrivate()) {
		return client.String()
	}
	return host
}

func (s *server) logout(w http.ResponseWriter, r *http.Request) error { return done(w, s.forget(w, r)) }

// forget logs a browser out.
func (s *server) forget(w http.ResponseWriter, r *http.Request) error {
	http.SetCookie(w, &http.Cookie{Name: cookieName, Path: s.Config.Access.BasePath + "/", MaxAge: -1})
	return s.endSessionsOf(r)
}

func (s *server) endSessionsOf(r *http.Request) error {
	for _, cookie := range r.CookiesNamed(cookieName) {
		session, _, err := s.Library.Store.SessionWith(cookie.Value)
		if err == nil {
			err = s.Library.Store.EndSession(session.ID)
			s.grants.check()
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (s *server) setCookie(w http.ResponseWriter, r *http.Request, name, value string) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: s.Config.Access.BasePath + "/", MaxAge: int(store.SessionTime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
