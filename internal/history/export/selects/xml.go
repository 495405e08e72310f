package selects

import (
	"embed"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"add":  func(a, b int64) int64 { return a + b },
	"sub":  func(a, b int64) int64 { return a - b },
	"text": escape,
	// Final Cut splits a keyword at its commas.
	"keyword": strings.NewReplacer(", ", " ", ",", " ").Replace,
}).ParseFS(files, "*.tmpl"))

func escape(text string) (string, error) {
	var escaped strings.Builder
	err := xml.EscapeText(&escaped, []byte(text))
	return escaped.String(), err
}

// FCPXML writes Final Cut Pro's format, which Resolve reads too. Beside the timeline
// it has each whole file, with a keyword over each appearance.
func (t *Timeline) FCPXML(w io.Writer) error { return templates.ExecuteTemplate(w, "fcpxml.tmpl", t) }

// XMEML writes Final Cut Pro 7's format, which Premiere and Resolve read.
func (t *Timeline) XMEML(w io.Writer) error { return templates.ExecuteTemplate(w, "xmeml.tmpl", t) }

// SoundTracks numbers the tracks of sound: one for each channel, up to two.
func (s *Source) SoundTracks() []int { return []int{1, 2}[:min(s.Channels, 2)] }

// SoundTracks are those of the source that has the most.
func (t *Timeline) SoundTracks() []int {
	return slices.MaxFunc(t.Sources, func(a, b *Source) int { return a.Channels - b.Channels }).SoundTracks()
}
