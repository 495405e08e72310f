package web

import (
	_ "embed" // for the page
	"html/template"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"
)

//go:embed refusal.html
var refusalText string

var refusalPage = template.Must(template.New("refusal").Parse(refusalText))

// notice is a refusal as a person reads it.
type notice struct {
	Title, Advice, Link, Address string
	// Retry is for a screen on a wall, which nobody is there to reload.
	Retry bool
}

// opensPage reports whether a person would see the reply as it is. Accept does not settle
// that for the API, since some programs ask for text/html unless they are told otherwise.
func opensPage(r *http.Request) bool {
	path := r.URL.Path
	forPeople := path == "/" || path == "/login" || strings.HasPrefix(path, "/kiosk") || strings.HasPrefix(path, "/pictures/")
	accept := r.Header.Get("Accept")
	return strings.Contains(accept, "text/html") && (forPeople || strings.Contains(accept, "application/xhtml+xml"))
}

// turnAway answers a failure: with a page to a person, and in JSON to a program.
func (s *server) turnAway(w http.ResponseWriter, r *http.Request, err error) {
	if !opensPage(r) {
		s.fail(w, r, err)
		return
	}
	p := problemOf(err)
	if p.status == http.StatusInternalServerError && r.Context().Err() == nil {
		s.Log.Error("a page failed", "route", r.Pattern, "reason", err)
	}
	w.Header().Del("Content-Disposition")
	writePage(w, p.status)
	_ = refusalPage.Execute(w, s.noticeOf(r, p)) // a client that has gone needs no answer
}

// writePage starts a page that carries its own style, since every other file needs a login.
func writePage(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Security-Policy", contentPolicy+"; style-src 'unsafe-inline'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
}

func (s *server) noticeOf(r *http.Request, p problem) notice {
	base, screen := s.Config.Access.BasePath, r.Pattern == "GET /kiosk/{$}"
	switch {
	case (screen || r.Pattern == "GET /kiosk/pair") && !s.hasKiosk():
		return notice{Title: "The kiosk is turned off", Advice: "An administrator can turn it on, on the Kiosk page. This screen then starts by itself.", Retry: true}
	case r.Pattern == "GET /kiosk/pair" && p.status == http.StatusForbidden:
		return notice{Title: "This pairing link no longer works", Advice: "A link works once, within ten minutes. Ask an administrator to press “Pair a tablet” on the Kiosk page, and scan the new code."}
	case screen && (p.status == http.StatusUnauthorized || p.status == http.StatusForbidden):
		n := notice{Title: "This screen is not paired", Link: "Log in as an administrator", Address: base + "/login#/kiosk"}
		if _, err := r.Cookie(tabletCookie); err == nil {
			n.Title = "This tablet is no longer paired"
		}
		n.Advice = "Nobody can check in here. Ask an administrator to press “Pair a tablet” on the Kiosk page, and scan the code with this device."
		return n
	case p.status == http.StatusUnauthorized:
		return notice{Title: "Log in first", Advice: "This page needs a login.", Link: "Log in", Address: base + "/login"}
	}
	first, size := utf8.DecodeRuneInString(p.Message)
	if !strings.HasPrefix(p.Message, "facelive") {
		first = unicode.ToUpper(first)
	}
	n := notice{Title: "This page cannot be shown", Advice: string(first) + strings.TrimSuffix(p.Message[size:], ".") + ".", Retry: screen}
	if !screen && r.URL.Path != "/" {
		n.Link, n.Address = "Go to facelive", base+"/"
	}
	return n
}
