package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"facelive/internal/engine/gallery"
	"facelive/internal/people"
	"facelive/internal/people/transfer"
	"facelive/internal/store"
)

func (a *program) peopleCommand() *cobra.Command {
	var asJSON bool
	with := a.withStore
	list := with(func(_ *cobra.Command, s *store.Store, _ []string) error { return a.listPeople(s, asJSON) })
	command := &cobra.Command{
		Use: "people", Short: "List, import, export, rename, merge or remove people", Args: cobra.NoArgs, RunE: list,
		Long: "List, import, export, rename, merge or remove people. A PERSON is a name or an id.",
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "list a line of JSON for each person")
	command.AddCommand(
		a.importCommand(&asJSON),
		&cobra.Command{
			Use: "export FOLDER [PERSON...]", Short: "Write everyone's photos, or some people's photos, sightings and records", Args: cobra.MinimumNArgs(1), RunE: with(a.exportPeople),
			Long: "Write everyone's photos to a new folder, which `enroll --dir` reads.\nGiven people, it writes only theirs, and with them all else that is held about them.",
		},
		&cobra.Command{Use: "list", Short: "List everyone", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{Use: "rename PERSON NAME", Short: "Give a person another name", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completePeople, RunE: with(a.renamePerson)},
		a.mergeCommand(),
		a.removeCommand(&asJSON),
	)
	return command
}

func (a *program) listPeople(s *store.Store, asJSON bool) error {
	everyone, err := s.People()
	if err != nil {
		return err
	}
	rows := [][]string{{"ID", "PHOTOS", "NAME"}}
	for _, p := range everyone {
		if asJSON {
			err = errors.Join(err, a.printJSON(p))
		}
		rows = append(rows, []string{p.ID, strconv.Itoa(p.Photos), p.Name})
	}
	switch {
	case len(everyone) == 0:
		fmt.Fprintln(a.err, "Nobody is enrolled. Add someone with `facelive enroll NAME PHOTO`.")
	case !asJSON:
		return a.printTable(rows...)
	}
	return err
}

func (a *program) exportPeople(command *cobra.Command, s *store.Store, args []string) error {
	dir, named := args[0], args[1:]
	if _, err := s.Find(dir); err == nil && len(named) == 0 {
		return wrongCall{fmt.Errorf("%q is a person, and the folder comes first; for everyone's photos in a folder of that name, write ./%s", dir, dir)}
	}
	if len(named) == 0 {
		everyone, err := s.People()
		if err != nil {
			return err
		}
		return a.export(s, dir, everyone, nil)
	}
	return a.withAnyPack(command.Context(), func(f folder) error {
		var some []store.Person
		seen := map[string][]string{}
		for _, who := range named {
			person, err := s.Find(who)
			if err != nil {
				return err
			}
			held, err := f.people.PlanErasure(command.Context(), person.ID, people.Everything, nil)
			if err != nil {
				return err
			}
			some, seen[person.ID] = append(some, person), held.SightingIDs()
		}
		f.meter.clear()
		return a.export(s, dir, some, seen)
	})
}

func (a *program) export(s *store.Store, dir string, some []store.Person, seen map[string][]string) error {
	err := transfer.Export(s, dir, some, seen)
	if err == nil {
		var ids []string
		for _, p := range some {
			ids = append(ids, p.ID)
		}
		a.log(s, store.DidExport, ids...)
		fmt.Fprintf(a.out, "Wrote %s to %s\n", count(len(some), "person", "people"), dir)
	}
	return err
}

func (a *program) renamePerson(command *cobra.Command, s *store.Store, args []string) error {
	name, err := store.CleanName(args[1])
	if err != nil {
		return wrongCall{err}
	}
	person, err := s.Find(args[0])
	if err != nil {
		return err
	}
	everyone, err := s.People()
	if err != nil {
		return err
	}
	if err := a.folderOf(gallery.New(s, nil)).people.Rename(command.Context(), person.ID, name); err != nil {
		return err
	}
	fmt.Fprintf(a.out, "%s is now %s\n", person.Name, name)
	for _, other := range everyone {
		if other.ID != person.ID && store.NameKey(other.Name) == store.NameKey(name) {
			fmt.Fprintf(a.err, "Somebody else has that name too. If they are one person, run `facelive people merge %s %s`.\n", person.ID, other.ID)
		}
	}
	return nil
}

func (a *program) mergeCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "merge PERSON INTO", Short: "Make two people one, under the second's name", Args: cobra.ExactArgs(2), ValidArgsFunction: a.completePeople,
		RunE: func(command *cobra.Command, args []string) error {
			return a.withAnyPack(command.Context(), func(f folder) error { return a.mergePeople(command.Context(), f, args, force) })
		},
	}
	command.Flags().BoolVar(&force, "force", false, "even if they were in view together, as in a mirror")
	return command
}

func (a *program) mergePeople(ctx context.Context, f folder, args []string, force bool) error {
	from, errFrom := f.Store.Find(args[0])
	into, errInto := f.Store.Find(args[1])
	gone, errGone := f.Store.Member(from.ID)
	stays, errStays := f.Store.Member(into.ID)
	if err := cmp.Or(errFrom, errInto, errGone, errStays); err != nil {
		return err
	}
	d, err := f.people.Merge(ctx, from.ID, into.ID, force)
	f.meter.clear()
	if errors.Is(err, store.ErrSeenAtOnce) {
		return fmt.Errorf("%w (--force merges them)", err)
	}
	if err != nil {
		return err
	}
	if gone.Badge != "" && stays.Badge != "" {
		fmt.Fprintf(a.err, "The id %s is dropped, and its attendance is now under %s. Take it off the roster.\n", gone.Badge, stays.Badge)
	}
	into, err = f.Store.Person(into.ID)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.out, "%s is merged into %s, who has %s\n", from.Name, into.Name, count(into.Photos, "photo", "photos"))
	a.sayEffects(d)
	a.retrain(ctx, f)
	return nil
}
