package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"facelive/capture"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history"
	"facelive/internal/history/export"
	"facelive/internal/store"
	"facelive/recognize"
)

type format string

const (
	asTable     format = "table"
	asJSONLines format = "json"
	asCSV       format = "csv"
	asVTT       format = "vtt"
	asMOT       format = "mot"
)

// addFormatFlags adds --format, and --json as its short form.
func addFormatFlags(command *cobra.Command, f *format, allowed ...format) {
	*f = asTable
	flags := command.Flags()
	flags.Var(choice(f, allowed...), "format", "how to print the results")
	flags.BoolFunc("json", "print a line of JSON for each result, as --format json does", func(text string) error {
		on, err := strconv.ParseBool(text)
		if on {
			*f = asJSONLines
		}
		return err
	})
	command.MarkFlagsMutuallyExclusive("format", "json")
}

// trackPrinter prints the tracks of `process` as early as their format allows.
type trackPrinter struct {
	*program
	format format
	tracks []pipeline.Track   // of this file
	rows   []store.Appearance // of all files
	leads  map[string]time.Duration
}

func (p *trackPrinter) add(path string, t pipeline.Track) error {
	r := t.Record(path)
	switch p.format {
	case asJSONLines:
		return p.printJSON(r)
	case asCSV, asVTT:
		if _, probed := p.leads[path]; !probed {
			footage, _ := capture.Probe(context.Background(), path) // a photo has no lead
			p.leads = map[string]time.Duration{path: footage.Lead}
		}
		row := store.Appearance{Source: path, Track: r.Track, Start: r.Start, End: r.End, Name: r.Name}
		if r.Name != nil {
			row.Confidence = r.Confidence
		}
		p.rows = append(p.rows, history.Delayed(row, p.leads[path]))
	default:
		t.Samples = nil
		p.tracks = append(p.tracks, t)
	}
	return nil
}

// endFile takes the time between the file's frames.
func (p *trackPrinter) endFile(path string, interval time.Duration, whole bool) error {
	tracks := p.tracks
	p.tracks = nil
	switch {
	case p.format == asMOT:
		return export.MOT(p.out, tracks, interval)
	case p.format == asTable && (whole || len(tracks) > 0):
		return p.printTracks(path, tracks)
	}
	return nil
}

func (p *trackPrinter) end() error {
	if p.format == asCSV || p.format == asVTT {
		return p.printAppearances(p.rows, p.format, false)
	}
	return nil
}

func (a *program) printTracks(path string, tracks []pipeline.Track) error {
	fmt.Fprintf(a.out, "%s: %s\n", path, count(len(tracks), "track", "tracks"))
	if len(tracks) == 0 {
		return nil
	}
	slices.SortFunc(tracks, func(a, b pipeline.Track) int { return a.ID - b.ID })
	rows := [][]string{{"  TRACK", "FROM", "TO", "CONFIDENCE", "WHO"}}
	for _, t := range tracks {
		confidence := "-"
		if t.Verdict.Status == recognize.Known {
			confidence = percent(t.Verdict.Confidence)
		}
		rows = append(rows, []string{"  " + strconv.Itoa(t.ID), clockTime(t.Start), clockTime(t.End), confidence, who(t)})
	}
	return a.printTable(rows...)
}

// who names a track for a reader.
func who(t pipeline.Track) string {
	switch {
	case t.Verdict.Status == recognize.Known:
		return t.Verdict.Name
	case t.Verdict.Status == recognize.Undecided && t.Flaw != "":
		return fmt.Sprintf("(undecided: %s)", t.Flaw)
	}
	return fmt.Sprintf("(%s)", t.Verdict.Status)
}
