package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"facelive/internal/history"
	"facelive/internal/people"
	"facelive/internal/store"
)

func (a *program) strangersCommand() *cobra.Command {
	var asJSON bool
	naming := people.Correction{Kind: store.Named}
	// with gives a subcommand the archive, and the arguments at some places as strangers' ids.
	with := func(do func(context.Context, folder, []string, []int64) error, places ...int) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, args []string) (err error) {
			ids, ctx := make([]int64, len(places)), command.Context()
			for i, place := range places {
				if place >= len(args) {
					break
				}
				ids[i], err = strconv.ParseInt(args[place], 10, 64)
				if err != nil || ids[i] < 1 {
					return wrongCall{fmt.Errorf("%q is no stranger's number; `facelive strangers` lists them", args[place])}
				}
			}
			return a.withFolder(ctx, store.Peek, func(s folder) error {
				if err := s.history.Group(ctx); err != nil {
					return err
				}
				s.meter.clear()
				return do(ctx, s, args, ids)
			})
		}
	}
	command := &cobra.Command{
		Use:   "strangers [STRANGER]",
		Short: "List and name the people who recur with no name",
		Long: `List and name the people who recur with no name, in indexed files and on cameras.
Given a STRANGER's number, it lists their tracks. The web app shows their faces.`,
		Args: cobra.MaximumNArgs(1),
		RunE: with(func(_ context.Context, s folder, _ []string, ids []int64) error {
			if ids[0] != 0 {
				return a.showStranger(s, ids[0], asJSON)
			}
			return a.listStrangers(s, asJSON)
		}, 0),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each stranger")
	name := &cobra.Command{
		Use: "name STRANGER PERSON", Short: "Enrol a stranger, as a new person or a known one", Args: cobra.ExactArgs(2),
		RunE: with(func(ctx context.Context, s folder, args []string, ids []int64) error {
			naming.Stranger = ids[0]
			return a.nameStranger(ctx, s, args[1], naming)
		}, 0),
	}
	addNamingFlags(name, &naming)
	command.AddCommand(name,
		&cobra.Command{Use: "merge STRANGER INTO", Short: "Make two strangers one", Args: cobra.ExactArgs(2), RunE: with(a.mergeStrangers, 0, 1)},
		&cobra.Command{Use: "move TRACK [INTO]", Short: "Move a track, by its id, to another stranger or a new one", Args: cobra.RangeArgs(1, 2), RunE: with(a.moveTrack, 1)},
		&cobra.Command{Use: "remove STRANGER", Short: "Erase a stranger's tracks and sightings", Args: cobra.ExactArgs(1), RunE: with(a.removeStranger, 0)},
	)
	return command
}

func (a *program) listStrangers(s folder, asJSON bool) error {
	strangers, err := s.history.Strangers()
	switch {
	case err != nil:
		return err
	case len(strangers) == 0:
		fmt.Fprintln(a.err, "There are no strangers. They come from `facelive index` and `facelive run`.")
		return nil
	case asJSON:
		return printEach(a, strangers)
	}
	rows := [][]string{{"STRANGER", "TRACKS", "ON SCREEN", "SEEN BEST AT", "IN"}}
	for _, v := range strangers {
		best := v.Tracks[0]
		rows = append(rows, []string{fmt.Sprint(v.ID), strconv.Itoa(v.Count), clockSeconds(v.Seconds), seenAt(best, best.Start), filepath.Base(best.Source)})
	}
	return a.printTable(rows...)
}

func (a *program) showStranger(s folder, id int64, asJSON bool) error {
	stranger, err := s.history.Stranger(id)
	if err != nil {
		return err
	}
	if asJSON {
		return printEach(a, []history.Stranger{stranger})
	}
	rows := [][]string{{"TRACK", "FROM", "TO", "IN"}}
	for _, t := range stranger.Tracks {
		rows = append(rows, []string{t.ID, seenAt(t, t.Start), seenAt(t, t.End), t.Source})
	}
	return a.printTable(rows...)
}

func seenAt(t store.Nameless, seconds float64) string {
	if t.Video == nil {
		return time.Unix(int64(seconds), 0).Format(time.DateTime)
	}
	return clockSeconds(seconds)
}

func (a *program) nameStranger(ctx context.Context, s folder, nameOrID string, c people.Correction) (err error) {
	c.Person, err = s.Store.Subject(nameOrID, c.Person.Namesake)
	if err != nil {
		return err
	}
	d, err := s.correct(ctx, c)
	if err != nil {
		return err
	}
	person, err := s.Store.Person(*d.Person)
	if err == nil {
		fmt.Fprintf(a.out, "Stranger %d is %s, who has %s\n", c.Stranger, person.Name, count(person.Photos, "photo", "photos"))
		a.sayEffects(d)
	}
	return err
}

func (a *program) mergeStrangers(ctx context.Context, s folder, _ []string, ids []int64) error {
	d, err := s.people.MergeStrangers(ctx, ids[0], ids[1])
	if err == nil {
		fmt.Fprintf(a.out, "Stranger %d is merged into %d\n", ids[0], ids[1])
		a.sayEffects(d)
	}
	return err
}

func (a *program) moveTrack(ctx context.Context, s folder, args []string, ids []int64) error {
	d, err := s.people.MoveFace(ctx, args[0], ids[0])
	if err == nil {
		fmt.Fprintf(a.out, "The track belongs to stranger %d\n", *d.Stranger)
		a.sayEffects(d)
	}
	return err
}

func (a *program) removeStranger(ctx context.Context, s folder, _ []string, ids []int64) error {
	err := s.people.EraseStranger(ctx, ids[0])
	if err == nil {
		fmt.Fprintf(a.out, "Stranger %d is erased\n", ids[0])
	}
	return err
}
