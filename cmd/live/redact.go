package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history/redact"
	"facelive/internal/store"
)

type redactFlags struct {
	keep, hide []string
	output     string
	style      redact.Style
	rotate     pipeline.Rotation
	force      bool
	json       bool
}

func (a *program) redactCommand() *cobra.Command {
	f := redactFlags{style: redact.Blur}
	command := &cobra.Command{
		Use:   "redact VIDEO|PHOTO|FOLDER... -o OUT",
		Short: "Hide faces in videos or photos, so that they can be published",
		Long: "Hide every face but those of the people to keep, or only those of the people to hide. With neither, every face is hidden.\n" +
			"When in doubt, a face is hidden. No detector finds every face, so watch the result before you publish it.",
		Example: "  facelive redact party.mp4 --keep Ada --keep Bo -o public.mp4\n  facelive redact ~/Trip --hide Ada -o ~/Trip-public",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if f.output == "" {
				return wrongCall{errors.New("say where to write it, with -o FILE or -o FOLDER")}
			}
			library, err := a.openLibrary(command.Context(), store.Peek)
			if err != nil {
				return err
			}
			defer closeLibrary(library)
			return a.redact(command.Context(), library, args, f)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.keep, "keep", nil, "hide every face but this `person`'s; more names may follow")
	flags.StringArrayVar(&f.hide, "hide", nil, "hide only the faces that may be this `person`'s; more names may follow")
	flags.StringVarP(&f.output, "output", "o", "", "the `file` to write (.mp4, .mov, .mkv; .jpg, .png, .webp, .tif), or a folder")
	flags.Var(choice(&f.style, redact.Styles...), "style", "how to hide a face")
	flags.Var(choice(&f.rotate, pipeline.Rotations...), "rotate", "look for faces as if the picture were turned clockwise by so many degrees (default: as its faces show)")
	flags.BoolVar(&f.force, "force", false, "replace an output that exists")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each file")
	command.MarkFlagsMutuallyExclusive("keep", "hide")
	return command
}

// redaction is what became of one file, as JSON shows it.
type redaction struct {
	Source string           `json:"source"`
	Output string           `json:"output"`
	Frames int              `json:"frames"`
	Tracks []redact.Outcome `json:"tracks"`
	Notes  []string         `json:"notes"`
}

func (a *program) redact(ctx context.Context, library *gallery.Library, args []string, f redactFlags) error {
	ids, paths, err := peopleAndPaths(library.Store, slices.Concat(f.keep, f.hide), args)
	if err != nil {
		return wrongCall{err}
	}
	choice := redact.Choice{Keep: ids, Style: f.style}
	if len(f.hide) > 0 {
		choice.Keep, choice.Hide = nil, ids
	}
	batch, err := newBatch(ctx, library.Store, paths, f)
	if err != nil {
		return err
	}
	people, err := library.Store.People()
	if err := cmp.Or(err, a.update(ctx, library)); err != nil {
		return err
	}
	var failed error
	var written int
	for _, file := range batch.files {
		done, err := a.redactFile(ctx, library, batch, file, choice, people)
		if err == nil {
			written++
			err = a.printRedaction(done, choice, people, f.json)
		}
		if ctx.Err() != nil {
			failed = ctx.Err()
			break
		}
		if err != nil {
			fmt.Fprintf(a.err, "facelive: %s: %v\n", file.Path, err)
			failed = errReported
		}
	}
	if batch.others > 0 {
		fmt.Fprintf(a.err, "Left out: %s neither video nor photo.\n", count(batch.others, "file that is", "files that are"))
	}
	if written > 0 {
		a.log(library.Store, store.DidExportRedaction)
		fmt.Fprintln(a.err, "Look at the result before you publish it: a face that was never found is not hidden.")
	}
	return failed
}

func (a *program) redactFile(ctx context.Context, library *gallery.Library, b *batch, file batchFile, choice redact.Choice, people []store.Person) (redaction, error) {
	if err := cmp.Or(file.Err, b.precheck(file)); err != nil {
		return redaction{}, err
	}
	meter := a.newMeter()
	defer meter.clear()
	plan, err := redact.Analyse(ctx, library, file.Path, redact.Options{Rotate: b.rotate, Keeping: len(b.hide) == 0, Progress: meter.show})
	if err != nil {
		return redaction{}, err
	}
	mask := plan.Mask(choice)
	done := redaction{Source: file.Path, Output: b.output, Frames: plan.Frames, Tracks: mask.Outcomes(people)}
	if file.stem == "" {
		done.Notes, err = mask.Render(ctx, file.Path, b.output, meter.show)
	} else {
		done.Output, done.Notes, err = mask.RenderAs(ctx, file.Path, file.stem, b.claim, meter.show)
	}
	done.Notes = append(append([]string{}, plan.Notes...), done.Notes...)
	return done, err
}

func (a *program) printRedaction(r redaction, choice redact.Choice, people []store.Person, asJSON bool) error {
	for _, p := range people {
		chosen := slices.Contains(choice.Keep, p.ID) || slices.Contains(choice.Hide, p.ID)
		if chosen && !slices.ContainsFunc(r.Tracks, func(t redact.Outcome) bool { return t.Person != nil && *t.Person == p.ID }) {
			r.Notes = append(r.Notes, "no face is surely that of "+p.Name)
		}
	}
	if asJSON {
		return a.printJSON(r)
	}
	rows, hidden, doubtful := [][]string{{"  TRACK", "FROM", "TO", "FACE", "WHO", "DOUBTS"}}, 0, 0
	for _, t := range r.Tracks {
		face, who, doubts := "kept", fmt.Sprintf("(%s)", t.Status), make([]string, len(t.Doubts))
		if t.Hidden {
			face = "hidden"
			hidden++
		}
		if t.Name != nil {
			who = *t.Name
		}
		for i, d := range t.Doubts {
			doubts[i] = string(d)
		}
		doubtful += min(len(doubts), 1)
		rows = append(rows, []string{"  " + strconv.Itoa(t.Track), clockSeconds(t.Start), clockSeconds(t.End), face, who, cmp.Or(strings.Join(doubts, "; "), "-")})
	}
	fmt.Fprintf(a.out, "%s → %s: %s hidden, %d kept, %d with doubts\n", r.Source, filepath.Clean(r.Output), count(hidden, "track", "tracks"), len(r.Tracks)-hidden, doubtful)
	var err error
	if len(r.Tracks) > 0 {
		err = a.printTable(rows...)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(a.out, "  Note: %s.\n", note)
	}
	return err
}
