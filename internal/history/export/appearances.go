package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"facelive/internal/store"
)

// CSV writes a row for each appearance. A dated sheet also says when each began, in the local time zone.
func CSV(w io.Writer, appearances []store.Appearance, dated bool) error {
	rows := [][]string{{"source", "track", "start", "end", "name", "confidence"}}
	if dated {
		rows[0] = append(rows[0], "date")
	}
	decimal := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	for _, a := range appearances {
		var name, confidence string
		if a.Name != nil {
			name = *a.Name
		}
		if a.Confidence > 0 {
			confidence = decimal(a.Confidence)
		}
		began := a.Recorded.Time
		if a.Camera == "" {
			began = began.Add(time.Duration(a.Start * float64(time.Second)))
		}
		row := []string{a.Source, strconv.Itoa(a.Track), decimal(a.Start), decimal(a.End), name, confidence, began.Local().Format(time.DateTime)}
		rows = append(rows, row[:len(rows[0])])
	}
	return Sheet(w, rows, false)
}

// cueText also keeps a name from holding the arrow of a timing line.
var cueText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// ErrSeveralVideos refuses subtitles that would fit no video.
var ErrSeveralVideos = errors.New("subtitles go with one video, and these appearances are in several; choose one file")

// VTT writes WebVTT subtitles, with a cue for each appearance in one video. Those on cameras are left out.
func VTT(w io.Writer, appearances []store.Appearance) error {
	const shortest = 0.1 // a cue must end after it starts
	appearances = slices.DeleteFunc(slices.Clone(appearances), func(a store.Appearance) bool { return a.Camera != "" })
	if slices.ContainsFunc(appearances, func(a store.Appearance) bool { return a.Source != appearances[0].Source }) {
		return ErrSeveralVideos
	}
	var text strings.Builder
	text.WriteString("WEBVTT\n")
	for _, a := range slices.SortedStableFunc(slices.Values(appearances), func(a, b store.Appearance) int { return cmp.Compare(a.Start, b.Start) }) {
		name := "(no name)"
		if a.Name != nil {
			name = *a.Name
		}
		fmt.Fprintf(&text, "\n%s --> %s\n%s\n", cueTime(a.Start), cueTime(max(a.End, a.Start+shortest)), cueText.Replace(name))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func cueTime(seconds float64) string {
	ms := int(1000*seconds + 0.5)
	return fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3600_000, ms/60_000%60, ms/1000%60, ms%1000)
}
