// Command facelive names the faces in video.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"facelive/internal/engine/openblas"
	"facelive/internal/store"
)

// macOS grants a camera only to the main thread, so main keeps it.
func init() { runtime.LockOSThread() }

func main() {
	openblas.Install()
	// Most of the heap is frames, which cost the collector nothing to look at and much to keep.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	a := &program{in: os.Stdin, out: os.Stdout, err: os.Stderr, mainThread: make(chan func())}
	go func() { os.Exit(a.execute(ctx, os.Args[1:])) }()
	for job := range a.mainThread {
		job()
	}
}

// program holds what all commands share.
type program struct {
	in         *os.File // nil if nobody can be asked
	out, err   io.Writer
	mainThread chan func()

	dataDir, modelsDir, pack, logFormat string
	// needsNetwork forbids falling back on the classic pack.
	needsNetwork bool
}

// wrongCall is a fault in how the program was called.
type wrongCall struct{ error }

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// execute runs a command line and returns the exit status.
func (a *program) execute(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:           "facelive",
		Short:         "Name the faces in video, live or recorded",
		Long:          "facelive names the faces in video, live or recorded. Try `facelive demo` first.",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.dataDir, "data-dir", os.Getenv("FACELIVE_DATA_DIR"), "`folder` for people and their faces (or FACELIVE_DATA_DIR)")
	flags.StringVar(&a.modelsDir, "models-dir", os.Getenv("FACELIVE_MODELS_DIR"), "`folder` that holds the built-in packs' files (or FACELIVE_MODELS_DIR)")
	flags.Var(packFlag{&a.pack}, "pack", "model pack (default dual, or neural while that cannot be had)")
	flags.Var(choice(&a.logFormat, "text", "json"), "log-format", "how run, kiosk and worker log (default text)")
	root.AddCommand(a.demoCommand(), a.enrollCommand(), a.peopleCommand(), a.processCommand(), a.redactCommand(),
		a.logging(a.indexCommand(), store.DidEraseVideos, "forget"), a.logging(a.searchCommand(), store.DidExportAppearances),
		a.strangersCommand(), a.decisionsCommand(), a.workerCommand(),
		a.runCommand(), a.kioskCommand(), a.logging(a.attendanceCommand(), store.DidExportAttendance), a.evalCommand(), a.modelsCommand(), a.doctorCommand(),
		a.usersCommand(), a.logging(a.backupCommand(), store.DidBackUp), a.restoreCommand(), a.versionCommand())
	completeChoices(root)
	root.SetArgs(args)
	root.SetOut(a.out)
	root.SetErr(a.err)

	// Cobra checks most of the call before this hook, so an earlier error is the caller's.
	began := false
	root.PersistentPreRunE = func(command *cobra.Command, args []string) error {
		// An unset variable of the shell would pass for the current folder.
		if slices.Contains(args, "") && command.Name() != cobra.ShellCompRequestCmd {
			return errors.New("an argument is empty")
		}
		err := command.ValidateFlagGroups()
		began = err == nil
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	_, wrong := errors.AsType[wrongCall](err)
	switch {
	case err == nil:
		return 0
	case wrong || !began:
		fmt.Fprintf(a.err, "facelive: %v\nRun `%s --help` to see how to call it.\n", err, command.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(a.err, "facelive: interrupted")
	case !errors.Is(err, errReported):
		a.say("facelive:", store.Explain(err).Error())
	}
	return 1
}

func (a *program) logger() *slog.Logger {
	if a.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(a.err, nil))
	}
	return slog.New(slog.NewTextHandler(a.err, nil))
}

// say tells the user something. With logs in JSON, it is one of them.
func (a *program) say(words ...string) {
	if text := strings.Join(words, " "); a.logFormat == "json" {
		a.logger().Info(strings.TrimSpace(text))
	} else {
		fmt.Fprintln(a.err, text)
	}
}

// onMainThread runs a job there and waits for it.
func (a *program) onMainThread(job func()) {
	if runtime.GOOS != "darwin" || a.mainThread == nil {
		job()
		return
	}
	done := make(chan struct{})
	a.mainThread <- func() {
		defer close(done)
		job()
	}
	<-done
}
