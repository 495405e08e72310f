// Package selects writes timelines for video editors: the parts of some files in which people
// appear, end to end, with a marker for each appearance.
package selects

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"facelive/capture"
)

// File is a video with the appearances in it.
type File struct {
	capture.Footage
	Path        string
	Appearances []Appearance
}

// Appearance has its times in seconds from the first frame.
type Appearance struct {
	Name       string
	Start, End float64
}

// Timeline takes its rate and its size from its first file.
type Timeline struct {
	clock
	Title         string
	Width, Height int
	Sources       []*Source
	Clips         []clip
	// Start and Length are in frames.
	Start, Length int64
}

// Source is a file as an editor sees it. It counts in its own frames.
type Source struct {
	File
	clock
	Number        int
	Start, Frames int64 // Start is its timecode
	Markers       []marker
}

// marker counts from its source's start.
type marker struct {
	Name       string
	At, Length int64
}

type clip struct {
	*Source
	In, Out      int64 // in the source's frames, from its start
	Markers      []marker
	Offset, Span int64 // in the timeline's frames, from its start
}

// New needs at least one file.
func New(title string, files []File) *Timeline {
	t := &Timeline{Title: title, Width: files[0].Width, Height: files[0].Height}
	for i, f := range files {
		s := newSource(f, i+1)
		if i == 0 {
			t.clock = s.clock
			t.Start = t.frameAt(60, 0, 0) // timelines start at one hour, by custom
		}
		t.Sources = append(t.Sources, s)
		for _, c := range s.clips() {
			c.Offset, c.Span = t.Length, max(t.Convert(s, c.Out-c.In), 1)
			t.Clips, t.Length = append(t.Clips, c), t.Length+c.Span
		}
	}
	return t
}

// Convert turns a source's frames into the timeline's.
func (t *Timeline) Convert(s *Source, frames int64) int64 {
	return t.frames(float64(frames) / s.perSecond())
}

func newSource(f File, number int) *Source {
	c, start, labelled := parseTimecode(f.Timecode, nearestRate(f.Rate))
	s := &Source{File: f, clock: c, Number: number, Start: start}
	// A timecode labels the first frame. With none, an editor counts from the start of the file.
	lead, length := f.Lead.Seconds(), f.Length.Seconds()
	if labelled {
		lead, length = 0, length-lead
	}
	s.Frames = s.frames(length)
	for _, a := range f.Appearances {
		at, last := s.frames(lead+a.Start), s.frames(lead+a.End)
		s.Markers = append(s.Markers, marker{a.Name, at, last + 1 - at})
		s.Frames = max(s.Frames, last+1) // a file may not know its length
	}
	slices.SortStableFunc(s.Markers, func(a, b marker) int { return cmp.Compare(a.At, b.At) })
	return s
}

// clips have half a second of room around their markers, and those that nearly touch are one.
func (s *Source) clips() (clips []clip) {
	room := s.frames(0.5)
	for _, m := range s.Markers {
		in, out := max(m.At-room, 0), min(m.At+m.Length+room, s.Frames)
		if len(clips) == 0 || in > clips[len(clips)-1].Out+room {
			clips = append(clips, clip{Source: s, In: in})
		}
		c := &clips[len(clips)-1]
		c.Out, c.Markers = max(c.Out, out), append(c.Markers, m)
	}
	return clips
}

func (s *Source) Name() string { return filepath.Base(s.Path) }

func (s *Source) URL() string { return (&url.URL{Scheme: "file", Path: s.Path}).String() }

// names lists each person in a clip once.
func (c clip) names() string {
	var names []string
	for _, m := range c.Markers {
		if !slices.Contains(names, m.Name) {
			names = append(names, m.Name)
		}
	}
	return strings.Join(names, ", ")
}
