package web

import (
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"rsc.io/qr"

	"facelive/internal/store"
)

func (s *server) kioskRoutes() []route {
	return []route{
		{"GET /api/kiosk", administrator, s.showKiosk},
		{"PATCH /api/kiosk", administrator, s.changeKiosk},
		{"PUT /api/kiosk/logo", administrator, s.unlessLogoIsGiven(s.changeLogo)},
		{"DELETE /api/kiosk/logo", administrator, s.unlessLogoIsGiven(s.removeLogo)},
		{"POST /api/roster/preview", administrator, s.withRoster(previewRoster)},
		{"POST /api/roster", administrator, s.withRoster(s.importRoster)},
		{"POST /api/roster/photos/{id}", administrator, s.rosterPhoto},
		{"GET /api/members", administrator, s.listMembers},
		{"GET /api/members/{id}", administrator, s.showMember},
		{"PATCH /api/members/{id}", administrator, s.changeMember},
		{"DELETE /api/members/{id}/consent", administrator, s.withdrawConsent},
		{"GET /api/consent", administrator, s.showConsent},
		{"PATCH /api/consent", administrator, s.changeConsent},
		{"GET /api/applications", administrator, s.listApplications},
		{"GET /api/applications/{id}/portrait.jpg", administrator, s.applicant},
		{"POST /api/applications/{id}/approve", administrator, s.approve},
		{"PATCH /api/applications/{id}", administrator, s.changeApplication},
		{"DELETE /api/applications/{id}", administrator, s.reject},
		{"GET /api/tablets", administrator, s.listTablets},
		{"POST /api/tablets", administrator, s.addTablet},
		{"DELETE /api/tablets/{id}", administrator, s.revokeTablet},
		{"GET /kiosk/logo", tablet, s.logo},
		{"GET /kiosk/pair", anybody, s.pair},
		{"GET /kiosk/certificate.crt", anybody, s.certificate},
	}
}

const tabletCookie = "facelive_kiosk"

// tablet returns the paired tablet that makes a request.
func (s *server) tablet(r *http.Request) (store.Tablet, bool) {
	cookie, err := r.Cookie(tabletCookie)
	if err != nil || !s.hasKiosk() {
		return store.Tablet{}, false
	}
	tablet, err := s.Library.Store.TabletWith(cookie.Value)
	return tablet, err == nil
}

// onlineTime is how long a tablet may be silent and still count as online.
const onlineTime = 10 * time.Second

type shownTablet struct {
	store.Tablet
	Online bool `json:"online"`
	// LastSeen is left out if that was before the server started.
	LastSeen time.Time `json:"last_seen,omitzero"`
}

func (s *server) listTablets(w http.ResponseWriter, _ *http.Request) error {
	tablets, err := s.Library.Store.Tablets()
	if err != nil {
		return err
	}
	shown := make([]shownTablet, len(tablets))
	for i, t := range tablets {
		shown[i].Tablet = t
		if s.hasKiosk() {
			seen := s.Kiosk.LastSeen(t.ID)
			shown[i].LastSeen, shown[i].Online = seen.UTC().Truncate(time.Second), time.Since(seen) < onlineTime
		}
	}
	return reply(w, shown)
}

func (s *server) addTablet(w http.ResponseWriter, r *http.Request) error {
	var given struct{ Name string }
	if err := readJSON(w, r, &given); err != nil {
		return err
	}
	if s.Token == "" {
		return refuse(http.StatusConflict, "no tablet can reach this server; start it with --listen :8420 --tls")
	}
	code, err := s.Library.Store.AddTablet(given.Name)
	if err != nil {
		return err
	}
	links := map[string]string{"pair": "/kiosk/pair?code=" + code}
	if s.Certificate.Authority() != nil {
		links["certificate"] = "/kiosk/certificate.crt"
	}
	answer := map[string]string{}
	for name, path := range links {
		answer[name] = s.publicAddress(r) + path
		picture, err := qr.Encode(answer[name], qr.M)
		if err != nil {
			return err
		}
		answer[name+"_qr"] = "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.PNG())
	}
	return replyWith(w, http.StatusCreated, answer)
}

// publicAddress is the address in the administrator's browser, unless only this machine can use that.
func (s *server) publicAddress(r *http.Request) string {
	u, err := url.Parse(r.Header.Get("Origin"))
	if err != nil || u.Host == "" {
		u = (&url.URL{Scheme: "http", Host: r.Host})
		if r.TLS != nil {
			u.Scheme = "https"
		}
	}
	host, _, _ := net.SplitHostPort(s.Config.Listen)
	everywhere := host == "" || net.ParseIP(host).IsUnspecified()
	if ips := NetworkAddresses(); everywhere && len(ips) > 0 && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
		u.Host = strings.TrimSuffix(net.JoinHostPort(ips[0].String(), u.Port()), ":")
	}
	return u.String() + s.Config.Access.BasePath
}

func (s *server) revokeTablet(w http.ResponseWriter, r *http.Request) error {
	defer s.grants.check()
	return done(w, s.Library.Store.RevokeTablet(r.PathValue("id")))
}

func (s *server) pair(w http.ResponseWriter, r *http.Request) error {
	if !s.hasKiosk() {
		return errNoKiosk
	}
	token, err := s.Library.Store.Pair(r.URL.Query().Get("code"))
	if errors.Is(err, store.ErrNotFound) {
		if _, paired := s.tablet(r); paired { // it has kept the link as its start page
			http.Redirect(w, r, s.Config.Access.BasePath+"/kiosk/", http.StatusSeeOther)
			return nil
		}
		return refuse(http.StatusForbidden, "this code has been used or is over %v minutes old; ask the administrator for a new one", store.PairingTime.Minutes())
	}
	if err != nil {
		return err
	}
	s.setCookie(w, r, tabletCookie, token)
	// Whoever set the tablet up may have logged in on it.
	if err := s.forget(w, r); err != nil {
		return err
	}
	http.Redirect(w, r, s.Config.Access.BasePath+"/kiosk/", http.StatusSeeOther)
	return nil
}

func (s *server) certificate(w http.ResponseWriter, _ *http.Request) error {
	if s.Certificate.Authority() == nil {
		return refuse(http.StatusNotFound, "this server has made no certificate of its own")
	}
	return send(w, "application/x-x509-ca-cert", s.Certificate.Authority())
}
