// Package assets holds the files that are built into the program.
package assets

import _ "embed" // for the files below

// GraceHopper is a public-domain JPEG portrait; see portraits/CREDITS.md.
//
//go:embed portraits/grace-hopper.jpg
var GraceHopper []byte

// EileenCollins is a public-domain JPEG portrait; see portraits/CREDITS.md.
//
//go:embed portraits/eileen-collins.jpg
var EileenCollins []byte
