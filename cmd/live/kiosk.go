package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"facelive/internal/app"
	"facelive/internal/config"
	"facelive/internal/engine/overlay"
	"facelive/internal/kiosk"
	"facelive/recognize"
)

func (a *program) kioskCommand() *cobra.Command {
	var f runFlags
	var cooldown time.Duration
	var source string
	var sampleWords bool
	given := config.Default()
	given.Strictness = recognize.High
	command := &cobra.Command{
		Use:     "kiosk",
		Short:   "Check people in and out by face or PIN",
		Long:    "Check people in and out by face or PIN. The screen is at /kiosk/, and the administrator's pages at /.",
		Example: "  facelive kiosk --source 0\n  facelive kiosk --listen :8420 --tls --liveness turn --self-enrol",
		Args:    cobra.NoArgs,
	}
	flags := command.Flags()
	addServingFlags(flags, &f, &given)
	flags.StringVar(&source, "source", "", "the server's `camera`, as for run; without it, each screen uses its own")
	flags.Var(choice(&given.Kiosk.Liveness, "none", "turn"), "liveness", "turn asks for a head turn, which stops photos")
	flags.BoolVar(&given.Kiosk.SelfEnrol, "self-enrol", false, "let people apply to be enrolled, at the screen")
	flags.DurationVar(&cooldown, "cooldown", 2*time.Minute, "coming back within this `time` makes no second record")
	flags.StringVar(&given.Kiosk.Timezone, "timezone", "", "the `zone` of days and times, such as Europe/Berlin; it is remembered (default this machine's)")
	flags.StringVar(&given.Kiosk.Words, "words", "", "a `file` with the screen's wording")
	flags.BoolVar(&sampleWords, "sample-words", false, "print the screen's wording, to translate, and end")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if sampleWords {
			_, err := a.out.Write(kiosk.SampleWords)
			return err
		}
		var sources []string
		if source != "" {
			sources = []string{source}
		}
		read := func() (config.Config, error) {
			settings, err := f.settings(flags, given, sources)
			if flags.Changed("cooldown") {
				settings.Kiosk.CooldownSeconds, settings.Kiosk.ExactCooldown = 0, cooldown
				settings.Fix("kiosk.cooldown_seconds")
			}
			if err == nil {
				err = asKiosk(&settings)
			}
			return settings, err
		}
		settings, err := read()
		if err != nil {
			return wrongCall{err}
		}
		if cooldown < 0 {
			return wrongCall{errors.New("--cooldown cannot be negative")}
		}
		o := app.Options{Command: "kiosk", Settings: settings, Watch: len(settings.WithRole(config.WatchRole)) > 0}
		o.Reloads = a.reloads(command.Context(), f, read)
		return a.serve(command.Context(), o)
	}
	return command
}

// asKiosk makes the kiosk what the server is for: a camera with no role is its, and so is the strictness.
func asKiosk(settings *config.Config) error {
	settings.Kiosk.Enabled = true
	settings.Fix("kiosk.enabled")
	for i, c := range settings.Cameras {
		settings.Cameras[i].Role = cmp.Or(c.Role, config.KioskRole)
	}
	if settings.IsFixed("strictness") {
		settings.Kiosk.Strictness = settings.Strictness
		settings.Fix("kiosk.strictness")
	}
	settings.Strictness = settings.Kiosk.Strictness
	settings.Fix("strictness")
	if len(settings.WithRole(config.WatchRole)) == 0 { // it then keeps no sightings, and can run beside `run`
		settings.Blur, settings.Keep.Days, settings.Keep.StrangerDays = overlay.BlurNone, 0, 0
		settings.Fix("keep.days")
		settings.Fix("keep.stranger_days")
	}
	if len(settings.WithRole(config.KioskRole)) > 1 {
		return errors.New("a kiosk takes one camera at most, unless the others have the role watch")
	}
	return nil
}
