package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"facelive/internal/history"
	"facelive/internal/history/export"
	"facelive/internal/store"
)

type searchFlags struct {
	history.Filter
	photo, reel string
	face        uint16
	format      format
	dates, xmp  bool
}

func (a *program) searchCommand() *cobra.Command {
	var f searchFlags
	command := &cobra.Command{
		Use:   "search {PERSON | --photo FILE | --file PATH}",
		Short: "List the moments at which somebody appears, in indexed files and on cameras",
		Example: `  facelive search "Ada Lovelace" --with Charles --from 2026-01-01
  facelive search --file party.mp4 --format vtt > party.vtt
  facelive search Ada --format fcpxml > ada.fcpxml
  facelive search --photo who.jpg --reel who.mp4`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completePeople,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) == 1 && f.photo != "", len(args) == 0 && f.photo == "" && len(f.Files) == 0:
				return wrongCall{errors.New("give a person's name, or --photo FILE, or only --file PATH for everybody in it")}
			case f.dates && f.format != asCSV:
				return wrongCall{errors.New("--dates goes with --format csv")}
			case f.reel != "" && !hasExtension(f.reel, ".mp4"):
				return wrongCall{errors.New("--reel writes FILE.mp4")}
			}
			return a.withFolder(command.Context(), store.Peek, func(s folder) error { return a.search(command.Context(), s, args, f) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.photo, "photo", "", "search for the face in a `file`, without enrolling it")
	flags.Uint16Var(&f.face, "face", 0, "where that has several faces, take face `N`, counted from the left")
	flags.StringArrayVar(&f.With, "with", nil, "only while this `person` is in view too; may be repeated")
	flags.StringArrayVar(&f.Files, "file", nil, "only in this `path`, folder or pattern of names; may be repeated")
	flags.StringArrayVar(&f.Cameras, "camera", nil, "only on the camera of this `name`; may be repeated")
	flags.StringVar(&f.From, "from", "", "from a `time` within a video (1:30), or a day of recording (2026-03-02)")
	flags.StringVar(&f.To, "to", "", "up to such a `time`, or the end of such a day")
	flags.StringVar(&f.reel, "reel", "", "also join the clips in `FILE.mp4`")
	flags.BoolVar(&f.xmp, "xmp", false, "also write the names in an XMP sidecar beside each file, for photo libraries")
	flags.BoolVar(&f.dates, "dates", false, "with --format csv, add a column with the date and time of each appearance")
	addFormatFlags(command, &f.format, asTable, asJSONLines, asCSV, asVTT, "edl", "fcpxml", "xmeml")
	return command
}

func (a *program) search(ctx context.Context, s folder, args []string, f searchFlags) (err error) {
	if err := s.history.Name(ctx); err != nil {
		return err
	}
	var found []store.Appearance
	if f.photo == "" {
		found, err = s.history.Search(strings.Join(args, ""), f.Filter)
	} else {
		found, err = s.history.SearchPhoto(ctx, f.photo, int(f.face), f.Filter)
	}
	if _, unusable := errors.AsType[history.Unusable](err); unusable {
		return fmt.Errorf("%s: %s", f.photo, explainRefusal(err, false))
	}
	if err != nil {
		return err
	}
	s.meter.clear()
	if err := a.printFound(ctx, s, found, f); err != nil {
		return err
	}
	if indexed, _, _ := s.Store.Backlog(s.Pack.Network()); !indexed { // only for advice
		fmt.Fprintln(a.err, "No face is indexed. Run `facelive index FOLDER` first. Tracks that were erased come back only after `--forget`.")
	}
	fmt.Fprintf(a.err, "%s, %s on screen\n", count(len(found), "appearance", "appearances"), clockSeconds(history.ScreenTime(found)))
	if f.reel != "" {
		err = a.writeReel(ctx, s, found, f.reel)
	}
	if f.xmp && err == nil {
		err = a.writeSidecars(ctx, s, found, f.Files)
	}
	return err
}

func (a *program) printFound(ctx context.Context, s folder, found []store.Appearance, f searchFlags) error {
	if write, isTimeline := history.TimelineFormats[string(f.format)]; isTimeline {
		timeline, err := s.history.Timeline(ctx, history.Title(found), found)
		if err != nil {
			return err
		}
		return write(timeline, a.out)
	}
	if f.format == asCSV || f.format == asVTT {
		played, missing, err := s.history.AsPlayed(ctx, found)
		if err != nil {
			return err
		}
		if found = played; missing > 0 {
			fmt.Fprintf(a.err, "%s could not be opened, so the times there count from the first frame, and not from the start of the sound.\n", count(missing, "file", "files"))
		}
	}
	return a.printAppearances(found, f.format, f.dates)
}

func (a *program) printAppearances(found []store.Appearance, as format, dated bool) error {
	switch {
	case as == asCSV:
		return export.CSV(a.out, found, dated)
	case as == asVTT:
		return export.VTT(a.out, found)
	case as == asJSONLines:
		return printEach(a, found)
	case len(found) == 0:
		return nil
	}
	rows := [][]string{{"FROM", "TO", "CONFIDENCE", "WHO", "FILE OR CAMERA"}}
	for _, v := range found {
		rows = append(rows, []string{timeIn(v, v.Start), timeIn(v, v.End), percent(v.Confidence), history.Who(v), v.Source})
	}
	return a.printTable(rows...)
}

func (a *program) writeReel(ctx context.Context, s folder, found []store.Appearance, path string) error {
	if err := spareIndexed(s.Store, "--reel", path); err != nil {
		return err
	}
	length, err := s.history.WriteReel(ctx, history.Clips(found), path)
	s.meter.clear()
	if err == nil {
		fmt.Fprintf(a.err, "Wrote %s, which lasts %v\n", path, length.Round(time.Second))
	}
	return err
}

func (a *program) writeSidecars(ctx context.Context, s folder, found []store.Appearance, patterns []string) error {
	result, err := s.history.WriteSidecars(ctx, found, patterns)
	for _, failure := range result.Failures {
		fmt.Fprintln(a.err, "facelive:", failure)
		err = cmp.Or(err, errReported)
	}
	fmt.Fprintf(a.err, "Wrote %s; %d had the names already\n", count(result.Written, "sidecar", "sidecars"), result.Unchanged)
	return err
}
