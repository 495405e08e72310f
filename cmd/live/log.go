package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"facelive/internal/store"
)

// commandLine is the author of its decisions, and the way in that the log names.
const commandLine = "command line"

// log fails nothing, so that data can still be got off a full disk.
func (a *program) log(s *store.Store, action store.Action, ids ...string) {
	if err := s.Log(store.Actor{Via: commandLine}, action, ids...); err != nil {
		fmt.Fprintf(a.err, "Warning: that is done, but could not be logged: %v\n", store.Explain(err))
	}
}

// logging logs each success of a command or, if flags are named, each with one of them.
func (a *program) logging(command *cobra.Command, action store.Action, flags ...string) *cobra.Command {
	log := a.withStore(func(_ *cobra.Command, s *store.Store, _ []string) error {
		a.log(s, action)
		return nil
	})
	command.PostRunE = func(command *cobra.Command, args []string) error {
		if len(flags) > 0 && !slices.ContainsFunc(flags, command.Flags().Changed) {
			return nil
		}
		return log(command, args)
	}
	return command
}
