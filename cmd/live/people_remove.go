package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"facelive/internal/people"
	"facelive/internal/store"
)

type removeFlags struct {
	dryRun, yes bool
	also        []string
	json        *bool
}

func (a *program) removeCommand(asJSON *bool) *cobra.Command {
	flags := removeFlags{json: asJSON}
	command := &cobra.Command{
		Use: "remove PERSON...", Short: "Erase people and all that was made from their faces", Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completePeople,
		Long: `Erase people and all that was made from their faces. It finds them by their face, so it also takes sightings
that have no name. On a terminal it first says what will go, and asks. Elsewhere it lists the doubtful faces that it has left.`,
		Example: "  facelive people remove Ada --dry-run\n  facelive people remove Ada --also 5d1c2a90c3f1b7e4-3",
		RunE: func(command *cobra.Command, args []string) error {
			if len(flags.also) > 0 && len(args) > 1 {
				return wrongCall{errors.New("--also goes with one person")}
			}
			return a.withAnyPack(command.Context(), func(f folder) error { return a.removePeople(command.Context(), f, args, flags) })
		},
	}
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "say what would go, and erase nothing")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "ask nothing")
	command.Flags().StringSliceVar(&flags.also, "also", nil, "erase these doubtful `faces` too, by their ids")
	return command
}

func (a *program) removePeople(ctx context.Context, f folder, args []string, flags removeFlags) (failed error) {
	for _, arg := range args {
		person, err := f.Store.Find(arg)
		if err == nil {
			err = a.removePerson(ctx, f, person, flags)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fmt.Fprintln(a.err, "facelive:", store.Explain(err))
			failed = errReported
		}
	}
	if !flags.dryRun && (failed == nil || len(args) > 1) {
		a.retrain(ctx, f)
	}
	return failed
}

func (a *program) removePerson(ctx context.Context, f folder, person store.Person, flags removeFlags) error {
	chosen := flags.also
	if flags.dryRun || !flags.yes && a.canAsk() {
		plan, err := f.people.PlanErasure(ctx, person.ID, people.Everything, chosen)
		f.meter.clear()
		if err != nil {
			return err
		}
		a.sayErasure("Erasing "+person.Name+" takes", "may show them too, and would stay", plan)
		if flags.dryRun {
			return a.printIf(*flags.json, plan)
		}
		more, err := a.confirmErasure(ctx, plan)
		if err != nil {
			return err
		}
		chosen = append(chosen, more...)
	}
	erased, err := f.people.Erase(ctx, person.ID, people.Everything, chosen)
	f.meter.clear()
	if err != nil {
		return err
	}
	if !*flags.json {
		fmt.Fprintf(a.out, "%s is erased\n", person.Name)
	}
	a.sayErasure("That took", "may show them, and are left among the strangers", erased)
	return a.printIf(*flags.json, erased)
}

func (a *program) sayErasure(takes, doubtful string, e people.Erasure) {
	fmt.Fprintf(a.err, "%s %s, %s on cameras, %s in files, %s and %s.\n", takes, count(e.Photos, "photo", "photos"), count(e.Sightings, "sighting", "sightings"),
		count(e.Tracks, "track", "tracks"), count(e.Decisions, "decision", "decisions"), count(e.Records, "record of attendance", "records of attendance"))
	if e.Clips > 0 {
		fmt.Fprintf(a.err, "That includes %s, with any of other people that they may be in.\n", count(e.Clips, "clip", "clips"))
	}
	if e.Unnamed > 0 {
		fmt.Fprintf(a.err, "Of those faces, %d did not have the name.\n", e.Unnamed)
	}
	if len(e.Doubtful) > 0 {
		fmt.Fprintf(a.err, "These %s:\n", doubtful)
	}
	for i, d := range e.Doubtful {
		fmt.Fprintf(a.err, "  %d. %s  %s at %s, %s\n", i+1, d.ID, d.Source, timeIn(d, d.Start), percent(d.Confidence))
	}
	for _, warning := range e.Warnings {
		fmt.Fprintf(a.err, "Warning: %s.\n", warning)
	}
}

// timeIn writes a time within an appearance's video, or on the clock for a camera's.
func timeIn(a store.Appearance, seconds float64) string {
	if a.Camera != "" {
		return time.Unix(int64(seconds), 0).Format(time.DateTime)
	}
	return clockSeconds(seconds)
}

// canAsk reports whether a person is at the keyboard.
func (a *program) canAsk() bool {
	return a.in != nil && term.IsTerminal(int(a.in.Fd())) && a.newMeter().terminal && a.out == os.Stdout && term.IsTerminal(int(os.Stdout.Fd()))
}

// confirmErasure returns the doubtful faces that the user adds.
func (a *program) confirmErasure(ctx context.Context, plan people.Erasure) (chosen []string, err error) {
	if len(plan.Doubtful) > 0 {
		answer := a.ask(ctx, "Which of those are them too? The web app shows their faces. Give numbers, all, or nothing:")
		chosen, err = chooseFaces(answer, plan.Doubtful)
		if err != nil {
			return nil, err
		}
	}
	if answer := a.ask(ctx, "Erase for good? [y/N]"); answer != "y" && answer != "yes" {
		return nil, errors.New("nothing was erased")
	}
	return chosen, nil
}

func chooseFaces(answer string, doubtful []store.Appearance) (ids []string, err error) {
	if answer == "all" {
		for _, d := range doubtful {
			ids = append(ids, d.ID)
		}
		return ids, nil
	}
	for _, word := range strings.FieldsFunc(answer, func(r rune) bool { return strings.ContainsRune(" ,;.", r) }) {
		n, err := strconv.Atoi(word)
		switch {
		case word == "nothing" || word == "none":
		case err != nil || n < 1 || n > len(doubtful):
			return nil, fmt.Errorf("%q is no number from 1 to %d, so nothing was erased", word, len(doubtful))
		default:
			ids = append(ids, doubtful[n-1].ID)
		}
	}
	return ids, nil
}

// ask returns a line in lower case, or nothing after Ctrl-C.
func (a *program) ask(ctx context.Context, question string) string {
	fmt.Fprint(a.err, question, " ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.in).ReadString('\n') // the end of input is no answer
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		return ""
	}
}
