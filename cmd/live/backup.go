package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"facelive/internal/store"
)

func (a *program) backupCommand() *cobra.Command {
	var withClips bool
	command := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Copy what is stored into one file, also while facelive runs",
		Example: "  facelive backup /mnt/usb/facelive.backup",
		Args:    cobra.ExactArgs(1),
		RunE: a.withStore(func(command *cobra.Command, s *store.Store, args []string) error {
			if err := s.Backup(command.Context(), args[0], withClips); err != nil {
				return err
			}
			fmt.Fprintf(a.out, "Wrote %s. It holds faces, and the passwords of cameras and services that were set up in the app, so keep it private.\n", args[0])
			size, err := s.ClipBytes()
			if size > 0 && withClips {
				fmt.Fprintf(a.out, "It holds the clips too, which take %.1f MB.\n", float64(size)/1e6)
			} else if size > 0 {
				fmt.Fprintf(a.out, "It holds no clips. They take %.1f MB, and --clips adds them.\n", float64(size)/1e6)
			}
			return err
		}),
	}
	command.Flags().BoolVar(&withClips, "clips", false, "add the visits' clips, which may be large")
	return command
}

func (a *program) restoreCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in the data folder",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			err := store.Restore(a.dataFolder(), args[0], force)
			if errors.Is(err, store.ErrOccupied) {
				return fmt.Errorf("%w; replace it with --force, or restore into another --data-dir", err)
			}
			if err != nil {
				return err
			}
			return a.withStore(func(_ *cobra.Command, s *store.Store, _ []string) error {
				people, err := s.People()
				if err == nil {
					fmt.Fprintf(a.out, "Restored %s into %s\n", count(len(people), "person", "people"), a.dataFolder())
				}
				return err
			})(command, args)
		},
	}
	command.Flags().BoolVar(&force, "force", false, "replace the database that is there")
	return command
}
