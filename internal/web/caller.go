package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"facelive/internal/people"
	"facelive/internal/store"
)

const (
	// tokenPrefix starts every named token.
	tokenPrefix = "facelive_"
	// ownToken stands for an account's id where the server's own token is used.
	ownToken = "token"
)

// caller is who makes a request. A tablet has no role, and somebody on loopback who needs no login has no id.
type caller struct {
	store.Account
	session store.Session
	access  func() context.Context
}

type callerKey struct{}

// callerOf returns a caller who sees no camera, if the route is open to anybody.
func callerOf(ctx context.Context) caller {
	if c, known := ctx.Value(callerKey{}).(caller); known {
		return c
	}
	return caller{Account: store.Account{Cameras: store.IDs{}}}
}

// registry makes changes in the name of a request's caller.
func (s *server) registry(ctx context.Context) *people.Registry {
	c := callerOf(ctx)
	if c.Kind == store.Token {
		return s.People.As(c.ID, "token "+c.Name)
	}
	return s.People.As(c.ID, c.Name)
}

// identify returns the caller, or errNoLogin. A tablet counts only on a route that is for tablets.
func (s *server) identify(r *http.Request, who audience) (caller, error) {
	c, err := s.account(r)
	if who&tablet != 0 && c.Role != store.Administrator {
		if t, paired := s.tablet(r); paired {
			return caller{Account: store.Account{ID: t.ID, Cameras: store.IDs{}}}, nil
		}
	}
	return c, err
}

func (s *server) account(r *http.Request) (caller, error) {
	own, needed, err := s.lock()
	if err != nil {
		return caller{}, err
	}
	secret, final := presented(r)
	if secret != "" {
		if c, err := s.withToken(secret, own); !errors.Is(err, errNoLogin) {
			return c, err
		}
		if strings.HasPrefix(secret, tokenPrefix) { // one that was revoked must not pass for no token at all
			return caller{}, errNoLogin
		}
	}
	if final && needed {
		return caller{}, errNoLogin
	}
	for _, cookie := range r.CookiesNamed(cookieName) {
		if own != "" && same(cookie.Value, cookieFor(own)) {
			return administratorWith(ownToken), nil
		}
		if session, a, err := s.Library.Store.SessionWith(cookie.Value); !errors.Is(err, store.ErrNotFound) {
			return caller{Account: a, session: session}, err
		}
	}
	if !needed {
		return administratorWith(""), nil
	}
	return caller{}, errNoLogin
}

func administratorWith(id string) caller {
	return caller{Account: store.Account{ID: id, Role: store.Administrator}}
}

// lock returns the server's own token, which may be empty, and whether a login is needed at all.
func (s *server) lock() (token string, needed bool, err error) {
	if s.Token != "" {
		return s.Token, true, nil
	}
	needed, err = s.Library.Store.HasUsers()
	if needed && s.LocalToken != nil {
		token, _ = s.LocalToken() // without it, users can still log in
	}
	return token, needed, err
}

// presented returns what may be a token in the Authorization header. Basic authentication, which is all that go2rtc
// can send, has it as the password or the user. That is not final, since it may be meant for a proxy.
func presented(r *http.Request) (secret string, final bool) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token, true
	}
	if user, password, basic := r.BasicAuth(); basic {
		return cmp.Or(password, user), false
	}
	return "", false
}

// withToken returns who has a token, the server's own or a named one.
func (s *server) withToken(secret, own string) (caller, error) {
	if own != "" && same(secret, own) {
		return administratorWith(ownToken), nil
	}
	a, err := s.Library.Store.TokenWith(secret)
	if errors.Is(err, store.ErrNotFound) {
		return caller{}, errNoLogin
	}
	return caller{Account: a}, err
}

// cookieFor stands for the server's own token, which may hold characters that a cookie cannot.
func cookieFor(token string) string {
	sum := sha256.Sum256([]byte("facelive cookie " + token))
	return hex.EncodeToString(sum[:])
}

// same takes the same time wherever two secrets differ.
func same(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
