package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"facelive/internal/engine/enroll"
	"facelive/internal/people"
	"facelive/internal/store"
)

func (a *program) decisionsCommand() *cobra.Command {
	var asJSON bool
	var limit uint32
	command := &cobra.Command{
		Use:   "decisions [PERSON]",
		Short: "List, make or undo corrections and merges",
		Long: `List what users have decided, the latest first. A decision holds until a later one overrules it, or it is undone.

A FACE is a sighting's id, as "search --json" and "strangers STRANGER" print it.`,
		Example: "  facelive decisions Ada\n  facelive decisions not 5d1c2a90c3f1b7e4-3\n  facelive decisions undo 12",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: a.completePeople,
		RunE: a.withStore(func(_ *cobra.Command, s *store.Store, args []string) error {
			return a.listDecisions(s, args, int(limit), asJSON)
		}),
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print a line of JSON for each decision")
	command.Flags().Uint32Var(&limit, "limit", 100, "list so `many` at most")
	command.AddCommand(
		a.correctCommand("is FACE PERSON", "Say who a face is, and enrol it", store.Named, cobra.ExactArgs(2), &asJSON),
		a.correctCommand("confirm FACE", "Say that a face has the right name, and enrol it", store.Confirmed, cobra.ExactArgs(1), &asJSON),
		a.correctCommand("not FACE [PERSON]", "Say that a face is not the person whom it is named as, or another", store.Refused, cobra.RangeArgs(1, 2), &asJSON),
		a.correctCommand("not-a-person FACE", "Say that a face is a statue, a poster or a pattern", store.Dismissed, cobra.ExactArgs(1), &asJSON),
		&cobra.Command{Use: "undo DECISION", Short: "Take a decision back, by its number", Args: cobra.ExactArgs(1), RunE: a.undo},
	)
	return command
}

func (a *program) listDecisions(s *store.Store, args []string, limit int, asJSON bool) error {
	filter := store.DecisionFilter{Limit: limit}
	for _, who := range args {
		person, err := s.Find(who)
		if err != nil {
			return err
		}
		filter.Person = person.ID
	}
	decisions, err := s.Decisions(filter)
	switch {
	case err != nil:
		return err
	case len(decisions) == 0:
		fmt.Fprintln(a.err, "Nothing has been decided. Naming, correcting and merging are listed here.")
		return nil
	case asJSON:
		return printEach(a, decisions)
	}
	rows := [][]string{{"DECISION", "MADE", "BY", "WHAT"}}
	for _, d := range decisions {
		what := describe(d)
		if !d.Stands {
			what += " (overruled since)"
		}
		rows = append(rows, []string{fmt.Sprint(d.ID), d.Made.Local().Format(time.DateTime), d.Author, what})
	}
	return a.printTable(rows...)
}

func describe(d store.Decision) string {
	text := func(name *string) string {
		if name == nil {
			return "somebody"
		}
		return *name
	}
	faces := count(max(d.Faces, 1), "face is", "faces are")
	switch d.Kind {
	case store.Named, store.Confirmed:
		if d.Other != nil {
			return fmt.Sprintf("%s %s, and not %s", faces, text(d.Name), *d.Other)
		}
		return faces + " " + text(d.Name)
	case store.Refused:
		return faces + " not " + text(d.Name)
	case store.Dismissed:
		return faces + " not a person"
	case store.Moved:
		return "a photo is moved to " + text(d.Name)
	case store.Merged:
		return text(d.Other) + " is merged into " + text(d.Name)
	case store.Grouped:
		return faces + " one stranger"
	case store.ToldApart:
		return text(d.Name) + " and " + text(d.Other) + " are two people"
	}
	if d.OtherStranger != nil {
		return fmt.Sprintf("strangers %d and %d are two people", *d.Stranger, *d.OtherStranger)
	}
	return "a face differs from the stranger that it was grouped with"
}

func (a *program) correctCommand(use, short string, kind store.DecisionKind, args cobra.PositionalArgs, asJSON *bool) *cobra.Command {
	c := people.Correction{Kind: kind}
	command := &cobra.Command{Use: use, Short: short, Args: args}
	switch kind {
	case store.Named:
		addNamingFlags(command, &c)
	case store.Dismissed:
		command.Flags().BoolVar(&c.Force, "force", false, "even if it is like somebody who is enrolled")
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		return a.withFolder(ctx, store.Peek, func(f folder) (err error) {
			c.Sighting = args[0]
			switch {
			case kind == store.Named:
				c.Person, err = f.Store.Subject(args[1], c.Person.Namesake)
			case len(args) > 1:
				c.Person, err = f.Store.Find(args[1])
			}
			if err != nil {
				return err
			}
			d, err := f.correct(ctx, c)
			if err != nil || *asJSON {
				return errors.Join(err, a.printIf(err == nil, d))
			}
			fmt.Fprintf(a.out, "Decided: %s\n", describe(d))
			a.sayEffects(d)
			return nil
		})
	}
	return command
}

func addNamingFlags(command *cobra.Command, c *people.Correction) {
	command.Flags().BoolVar(&c.Force, "force", false, "accept faces that are poor, unlike this person, or like someone else")
	command.Flags().BoolVar(&c.Person.Namesake, "new", false, "make a new person even if somebody has this name")
	command.Flags().BoolVar(&c.Together, "together", false, "even if they were in view beside this face, as in a mirror")
}

// correct also lets the other sightings' names follow.
func (f folder) correct(ctx context.Context, c people.Correction) (store.Decision, error) {
	defer f.meter.clear()
	if err := f.history.Name(ctx); err != nil {
		return store.Decision{}, err
	}
	d, err := f.people.Correct(ctx, c)
	_, isDoubt := errors.AsType[enroll.Doubt](err)
	_, isTogether := errors.AsType[people.SeenTogether](err)
	switch {
	case isDoubt:
		return d, errors.New(explainRefusal(err, false))
	case isTogether:
		return d, fmt.Errorf("%w (--together names both)", err)
	case errors.Is(err, store.ErrNotFound) && c.Sighting != "":
		return d, fmt.Errorf("the face %q: %w", c.Sighting, err)
	case err != nil:
		return d, err
	}
	return d, f.history.Name(ctx)
}

// sayEffects tells what else a decision did, and how to take it back.
func (a *program) sayEffects(d store.Decision) {
	if d.PhotosRemoved > 0 {
		fmt.Fprintf(a.err, "%s of this face left the person who had it.\n", count(d.PhotosRemoved, "photo", "photos"))
	}
	fmt.Fprintf(a.err, "To take it back, run `facelive decisions undo %d`.\n", d.ID)
}

func (a *program) undo(command *cobra.Command, args []string) error {
	id, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return wrongCall{fmt.Errorf("%q is no decision's number; `facelive decisions` lists them", args[0])}
	}
	return a.withAnyPack(command.Context(), func(f folder) error {
		d, err := f.people.Undo(command.Context(), id)
		if err == nil {
			fmt.Fprintf(a.out, "Undone: %s\n", describe(d))
			a.retrain(command.Context(), f)
		}
		return err
	})
}
