package main

import "github.com/spf13/cobra"

func (a *app) evalCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "eval", Short: "Measure and calibrate recognition", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.calibrateCommand())
	return command
}
