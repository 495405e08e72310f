package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"facelive/internal/cameras"
	"facelive/internal/store"
)

const contentPolicy = "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"}

// guard keeps out other sites, which a user's browser would gladly serve.
func (s *server) guard(next http.Handler) http.Handler {
	machine, _ := os.Hostname()
	machine = strings.ToLower(machine)
	names := append([]string{"localhost"}, s.Config.Access.Hosts...)
	if s.Token != "" && machine != "" {
		names = append(names, machine, strings.TrimSuffix(machine, ".local")+".local")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin") // another site's <img> sends no Origin
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		err := s.checkHost(r, names)
		if err == nil {
			err = s.checkOrigin(w, r)
		}
		if err != nil {
			s.turnAway(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// checkHost stops DNS rebinding, which needs a name: an address cannot be rebound.
func (s *server) checkHost(r *http.Request, names []string) error {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	ip := net.ParseIP(host)
	switch {
	case !slices.Contains(names, host) && !ip.IsLoopback() && (ip == nil || s.Token == ""):
		return refuse(http.StatusForbidden, "facelive is not served under the host name %q; add it to access.hosts, or with --host", host)
	case s.Token == "" && slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" }):
		return refuse(http.StatusForbidden, "behind a reverse proxy, set access.hosts or --host, which turns the token on")
	}
	return nil
}

func (s *server) checkOrigin(w http.ResponseWriter, r *http.Request) error {
	origin := strings.ToLower(r.Header.Get("Origin"))
	if origin == "" {
		return nil
	}
	u, err := url.Parse(origin)
	switch {
	case strings.HasPrefix(r.URL.Path, "/whep/") && slices.Contains(s.Config.Access.EmbedOrigins, origin):
		header := w.Header()
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
		header.Set("Access-Control-Expose-Headers", "Location, Retry-After")
		header.Set("Vary", "Origin")
	case err == nil && u.Host != "" && strings.EqualFold(u.Host, r.Host):
	// A proxy may have rewritten Host. Another port of its name is still another site.
	case err == nil && slices.Contains(s.Config.Access.Hosts, u.Hostname()) && (u.Port() == "" || r.Header.Get("Sec-Fetch-Site") == "same-origin"):
	default:
		return refuse(http.StatusForbidden, "pages from %q may not use facelive; access.embed_origins lets a site play its streams", origin)
	}
	return nil
}

// serve lets a route's audience through to its handler.
func (s *server) serve(to route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		admitted, err := s.admit(r, to.who)
		if err == nil {
			err = to.handle(w, admitted)
		}
		switch {
		case err == nil:
		case !errors.Is(err, errNoLogin):
			s.turnAway(w, r, err)
		case r.Method == http.MethodGet && r.URL.Path == "/" && strings.Contains(r.Header.Get("Accept"), "text/html"):
			http.Redirect(w, r, s.Config.Access.BasePath+"/login", http.StatusFound) // a browser carries the fragment over
		default:
			w.Header().Set("WWW-Authenticate", "Bearer") // not Basic, at which a browser would ask
			s.turnAway(w, r, refuse(http.StatusUnauthorized, "%v", err))
		}
	}
}

var errNoLogin = errors.New("this needs the token, as a bearer header, or a login")

// admit returns the request with its caller.
func (s *server) admit(r *http.Request, who audience) (*http.Request, error) {
	preflight := r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != "" && r.Header.Get("Origin") != ""
	if who == anybody || preflight && strings.HasPrefix(r.Pattern, "OPTIONS /whep/") {
		return r, nil
	}
	c, err := s.identify(r, who)
	switch {
	case err != nil:
		return nil, err
	case c.Role == store.Viewer && who&viewer == 0:
		return nil, refuse(http.StatusForbidden, "only an administrator may do that")
	case r.PathValue("camera") != "" && !s.seesRunning(c, r.PathValue("camera")):
		return nil, cameras.ErrNoCamera
	}
	if c.session.ID != "" && time.Since(c.session.Used.Time) > time.Hour {
		_ = s.Library.Store.UseSession(c.session.ID) // a full disk must not lock anybody out
	}
	c.access = func() context.Context { return s.accessFor(c, r, who) }
	return r.WithContext(context.WithValue(r.Context(), callerKey{}, c)), nil
}
