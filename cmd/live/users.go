package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"facelive/internal/store"
	"facelive/internal/web/accounts"
)

func (a *program) usersCommand() *cobra.Command {
	var asJSON bool
	list := a.withStore(func(_ *cobra.Command, s *store.Store, _ []string) error { return a.listUsers(s, asJSON) })
	command := &cobra.Command{
		Use: "users", Short: "List, add or remove the web app's users, or reset a password", Args: cobra.NoArgs, RunE: list,
		Long: `List, add or remove the web app's users, or reset a password. A running server follows within a second.
A password is asked for on a terminal, and is otherwise the first line of standard input.`,
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "list a line of JSON for each user")
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the users", Args: cobra.NoArgs, RunE: list},
		a.addUserCommand(),
		&cobra.Command{Use: "reset NAME", Short: "Set a new password, and log the user out everywhere", Args: cobra.ExactArgs(1), RunE: a.withStore(a.resetPassword)},
		a.removeUserCommand(),
	)
	return command
}

func (a *program) listUsers(s *store.Store, asJSON bool) error {
	users, err := s.Accounts(store.User)
	switch {
	case err != nil:
		return err
	case len(users) == 0:
		fmt.Fprintln(a.err, "There are no users. Add one with `facelive users add NAME`.")
		return nil
	case asJSON:
		return printEach(a, users)
	}
	rows := [][]string{{"NAME", "ROLE", "CAMERAS"}}
	for _, user := range users {
		names, err := s.CameraNames(user.Cameras)
		if err != nil {
			return err
		}
		if user.Cameras == nil {
			names = []string{"all"}
		}
		rows = append(rows, []string{user.Name, string(user.Role), cmp.Or(strings.Join(names, ", "), "none")})
	}
	return a.printTable(rows...)
}

func (a *program) addUserCommand() *cobra.Command {
	var role string
	var cameras []string
	command := &cobra.Command{
		Use: "add NAME", Short: "Add a user", Args: cobra.ExactArgs(1),
		Example: "  facelive users add ada\n  facelive users add porter --role viewer --camera door",
		RunE: func(command *cobra.Command, args []string) error {
			s, err := a.openStore(store.Open)
			if err != nil {
				return err
			}
			defer s.Close()
			return a.addUser(command.Context(), s, args[0], role, cameras)
		},
	}
	command.Flags().StringVar(&role, "role", "", "administrator or viewer (default administrator for the first user, and then viewer)")
	command.Flags().StringArrayVar(&cameras, "camera", nil, "a `camera` that a viewer may see; repeat it for more (default all)")
	return command
}

func (a *program) addUser(ctx context.Context, s *store.Store, name, role string, cameras []string) error {
	hasUsers, err := s.HasUsers()
	if err != nil {
		return err
	}
	if !hasUsers {
		role = cmp.Or(role, string(store.Administrator))
	}
	user, err := accounts.Rights(s, store.Account{Name: name}, cmp.Or(role, string(store.Viewer)), cameras)
	if err != nil {
		return wrongCall{err}
	}
	// The store refuses these too, but only after the password has been typed twice.
	if _, err := s.UserNamed(name); err == nil {
		return store.ErrNameTaken
	}
	if !hasUsers && user.Role != store.Administrator {
		return store.ErrFirstUser
	}
	user.Hash, err = a.newPassword(ctx)
	if err == nil {
		user, err = s.AddUser(user)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(a.out, "%s is added, as %s\n", user.Name, user.Role)
	if !hasUsers {
		fmt.Fprintln(a.err, "From now on the web app and the API need a login or a token, also on this machine.")
	}
	return nil
}

func findUser(s *store.Store, name string) (store.Account, error) {
	user, err := s.UserNamed(name)
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("there is no user %q; `facelive users` lists them", name)
	}
	return user, err
}

func (a *program) resetPassword(command *cobra.Command, s *store.Store, args []string) error {
	user, err := findUser(s, args[0])
	if err == nil {
		user.Hash, err = a.newPassword(command.Context())
	}
	if err == nil {
		err = s.SetPassword(user.ID, user.Hash, "")
	}
	if err == nil {
		fmt.Fprintf(a.out, "%s has a new password, and is logged out everywhere\n", user.Name)
	}
	return err
}

func (a *program) removeUserCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use: "remove NAME", Short: "Remove a user, and log them out", Args: cobra.ExactArgs(1),
		RunE: a.withStore(func(_ *cobra.Command, s *store.Store, args []string) error {
			user, err := findUser(s, args[0])
			if err == nil {
				err = s.RemoveAccount(store.User, user.ID, force)
			}
			if errors.Is(err, store.ErrLastAdministrator) {
				return fmt.Errorf("%w, or use --force", err)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(a.out, "%s is removed\n", user.Name)
			hasUsers, err := s.HasUsers()
			if err == nil && !hasUsers {
				fmt.Fprintln(a.err, "No user is left, so a server on loopback needs no login.")
			}
			return err
		}),
	}
	command.Flags().BoolVar(&force, "force", false, "even the last administrator")
	return command
}

// newPassword returns the hash of one. No flag takes it, since other programs can read a command line.
func (a *program) newPassword(ctx context.Context) (string, error) {
	if a.in == nil {
		return "", errors.New("give the password on standard input")
	}
	password, err := a.readSecret(ctx, "New password:")
	if err != nil {
		return "", err
	}
	hash, err := accounts.Hash(password)
	if err != nil || !term.IsTerminal(int(a.in.Fd())) {
		return hash, err
	}
	again, err := a.readSecret(ctx, "Once more:")
	if err == nil && again != password {
		err = errors.New("the two passwords differ, so nothing was changed")
	}
	return hash, err
}

// readSecret returns a line, which a terminal does not show.
func (a *program) readSecret(ctx context.Context, question string) (string, error) {
	fd := int(a.in.Fd())
	read := func() ([]byte, error) { return bufio.NewReader(a.in).ReadBytes('\n') }
	if state, err := term.GetState(fd); err == nil {
		defer term.Restore(fd, state) //nolint:errcheck // Ctrl-C would leave the echo off
		defer fmt.Fprintln(a.err)
		fmt.Fprint(a.err, question, " ")
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	var line []byte
	ended := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		ended <- err
	}()
	select {
	case err := <-ended:
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(string(line), "\r\n"), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
