// Package assets holds the files that are built into the program.
package assets

import "embed"

// Web holds the web app, under web/.
//
//go:embed web/index.html web/app
var Web embed.FS

// Login is the template of the login page. It takes whether a wrong token was given.
//
//go:embed web/login.html
var Login string

// Kiosk is the page that a kiosk's screen shows.
//
//go:embed web/kiosk.html
var Kiosk []byte

// GraceHopper is a public-domain JPEG portrait; see portraits/CREDITS.md.
//
//go:embed portraits/grace-hopper.jpg
var GraceHopper []byte

// EileenCollins is a public-domain JPEG portrait; see portraits/CREDITS.md.
//
//go:embed portraits/eileen-collins.jpg
var EileenCollins []byte
