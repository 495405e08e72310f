package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"facelive/internal/app"
	"facelive/internal/cameras"
	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/engine/pipeline"
	"facelive/internal/kiosk"
	"facelive/internal/store"
	"facelive/internal/web"
	"facelive/models"
	"facelive/recognize"
)

type runFlags struct {
	file                      string
	sample, json, boxes, loop bool
	noWebcam                  bool
	minFace                   uint16
	rotate                    pipeline.Rotation
}

func (a *program) runCommand() *cobra.Command {
	var f runFlags
	given := config.Default()
	command := &cobra.Command{
		Use:   "run [[NAME=]SOURCE...]",
		Short: "Watch cameras, and serve the web app",
		Long: `Watch cameras, print who arrives and leaves, and serve the web app.

A SOURCE is a webcam's number, an rtsp, rtmp or http address, a video file, or
whip for a camera that a sender feeds. With none, webcam 0 is used if there is
one. More can be added in the web app. When all sources are files, it ends when
they do.`,
		Example: "  facelive run\n  facelive run door=rtsp://user:password@192.0.2.10/stream desk=0 --listen :8420 --tls\n  facelive run --config facelive.yml",
		RunE: func(command *cobra.Command, sources []string) error {
			if f.sample {
				_, err := a.out.Write(config.Sample)
				return err
			}
			read := func() (config.Config, error) { return f.settings(command.Flags(), given, sources) }
			settings, err := read()
			if err != nil {
				return wrongCall{err}
			}
			o := app.Options{Command: "run", Settings: settings, Reloads: a.reloads(command.Context(), f, read), Watch: true, KeepPath: f.boxes, Listen: func(events <-chan cameras.Event) { a.printEvents(events, f.json) }}
			if !f.noWebcam && !settings.HasKiosk() {
				o.DefaultCameras = func() []config.Camera { return a.defaultWebcam(f) }
			}
			return a.serve(command.Context(), o)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&f.sample, "sample-config", false, "print a commented file of all settings, and end")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each finished track")
	flags.BoolVar(&f.boxes, "boxes", false, "with --json, add each track's boxes")
	flags.BoolVar(&f.noWebcam, "no-webcam", false, "with no SOURCE, leave the webcam closed, as for browsing the archive")
	flags.StringArrayVar(&given.Index, "index", nil, "index this `path` in the background, and watch it; may be repeated")
	flags.StringArrayVar(&given.IndexRoots, "index-root", nil, "let the web app index folders within this `folder`; may be repeated")
	flags.BoolVar(&given.Kiosk.Enabled, "kiosk", false, "serve a check-in kiosk too, whose screens use their own cameras")
	flags.BoolVar(&given.Clips, "clips", false, "keep a clip of each visit")
	flags.BoolVar(&given.ClipSound, "clip-sound", false, "keep the cameras' sound in their clips")
	addServingFlags(flags, &f, &given)
	addBlurFlag(flags, &given.Blur)
	return command
}

// addServingFlags adds what run and kiosk share.
func addServingFlags(flags *pflag.FlagSet, f *runFlags, given *config.Config) {
	flags.StringVarP(&f.file, "config", "c", "", "read settings from a YAML `file`")
	flags.BoolVar(&f.loop, "loop", false, "play files again when they end")
	flags.Uint16Var(&f.minFace, "min-face", 0, "ignore faces narrower than this many `pixels`")
	addRotateFlag(flags, &f.rotate)
	flags.StringVar(&given.Listen, "listen", given.Listen, "`address` of the web app; any but loopback needs the token")
	flags.StringVar(&given.Access.TLS, "tls", "", "serve HTTPS, with a certificate that it makes, or with --tls=`CERT.pem`")
	flags.Lookup("tls").NoOptDefVal = config.AutoTLS
	flags.StringVar(&given.Access.TLSKey, "tls-key", "", "the `file` of that certificate's key")
	flags.StringSliceVar(&given.Access.Hosts, "host", nil, "a host `name` under which it is served, as by a reverse proxy")
	flags.StringVar(&given.Access.BasePath, "base-path", "", "the `path` under which a reverse proxy serves it")
	flags.StringVar(&given.MQTT.Broker, "mqtt", "", "show cameras and people to Home Assistant, through this `broker`")
	flags.BoolVar(&given.Pprof, "pprof", false, "serve Go's profiler at /debug/pprof/")
	addStrictnessFlag(flags, &given.Strictness)
}

// settings lays the flags that were given over the file.
func (f runFlags) settings(flags *pflag.FlagSet, given config.Config, sources []string) (c config.Config, err error) {
	c = config.Default()
	if f.file != "" {
		c, err = config.Load(f.file)
		if err != nil {
			return c, err
		}
	}
	for name, apply := range map[string]func(){
		"listen":     func() { c.Listen = given.Listen },
		"strictness": func() { c.Strictness = given.Strictness },
		"blur":       func() { c.Blur = given.Blur },
		"clips":      func() { c.Clips = given.Clips },
		"clip-sound": func() { c.ClipSound = given.ClipSound },
		"tls":        func() { c.Access.TLS = given.Access.TLS },
		"tls-key":    func() { c.Access.TLSKey = given.Access.TLSKey },
		"host":       func() { c.Access.Hosts = given.Access.Hosts },
		"mqtt":       func() { c.MQTT.Broker = given.MQTT.Broker },
		"index":      func() { c.Index = given.Index },
		"index-root": func() { c.IndexRoots = given.IndexRoots },
		"kiosk":      func() { c.Kiosk.Enabled = given.Kiosk.Enabled },
		"liveness":   func() { c.Kiosk.Liveness = given.Kiosk.Liveness },
		"self-enrol": func() { c.Kiosk.SelfEnrol = given.Kiosk.SelfEnrol },
		"timezone":   func() { c.Kiosk.Timezone = given.Kiosk.Timezone },
		"words":      func() { c.Kiosk.Words = given.Kiosk.Words },
		"pprof":      func() { c.Pprof = given.Pprof },
		"base-path":  func() { c.Access.BasePath = given.Access.BasePath },
	} {
		if flags.Changed(name) {
			apply()
			c.Fix(name)
		}
	}
	for _, source := range sources {
		switch {
		case c.Access.TLS == config.AutoTLS && hasExtension(source, ".pem", ".crt", ".cer"): // --tls CERT.pem, with no equals sign
			c.Access.TLS = source
		case f.file == "" && hasExtension(source, ".yml", ".yaml") && !strings.Contains(source, ":/"): // an address is never quoted
			return c, fmt.Errorf("give settings with --config %s", source)
		default:
			c.Cameras = append(c.Cameras, config.ParseCamera(source))
		}
	}
	for i := range c.Cameras {
		c.Cameras[i].Loop = c.Cameras[i].Loop || f.loop
		c.Cameras[i].Rotate = cmp.Or(f.rotate, c.Cameras[i].Rotate)
		if flags.Changed("min-face") {
			c.Cameras[i].MinFace = f.minFace
		}
	}
	if f.boxes && !f.json {
		return c, errBoxesAlone
	}
	err = c.Check()
	return c, err
}

// reloads reads the settings again at each SIGHUP, if they have a file. Without one, the signal ends the program as usual.
func (a *program) reloads(ctx context.Context, f runFlags, read func() (config.Config, error)) <-chan config.Config {
	if f.file == "" {
		return nil
	}
	hangUps, reloads := make(chan os.Signal, 1), make(chan config.Config, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		signal.Stop(hangUps)
		close(hangUps)
	})
	go func() {
		for range hangUps {
			if settings, err := read(); err != nil {
				a.logger().Error("the settings cannot be reloaded, and stay as they were", "reason", err)
			} else {
				stream.Replace(reloads, settings)
			}
		}
	}()
	return reloads
}

// serve runs the server that both run and kiosk are.
func (a *program) serve(ctx context.Context, o app.Options) (err error) {
	o.Kiosk.Words, err = kiosk.LoadWords(o.Settings.Kiosk.Words)
	if err != nil && o.Settings.HasKiosk() {
		return wrongCall{err}
	}
	o.NoKiosk = err
	a.needsNetwork = o.Settings.HasKiosk()
	o.Library, err = a.openLibrary(ctx, store.Open)
	if err != nil {
		return err
	}
	defer closeLibrary(o.Library)
	o.DataDir, o.OpenWebcam, o.Log, o.Say, o.ShowToken = a.dataFolder(), a.openWebcam, a.logger(), a.say, a.newMeter().terminal
	o.Doctor = func() []web.Finding { return a.findings(o.Library.Pack) }
	if o.Library.Pack.Base() == models.Classic && a.pack != models.Classic {
		o.NoKiosk = errors.New("a kiosk needs the neural pack; run `facelive models fetch`, and start again")
	}
	o.Prepare = func(ctx context.Context) error { return a.update(ctx, o.Library) }
	err = app.Run(ctx, o)
	if _, bad := errors.AsType[app.BadSetting](err); bad {
		return wrongCall{err}
	}
	return err
}

func (a *program) defaultWebcam(f runFlags) []config.Camera {
	webcam, err := a.openWebcam("0")
	if err != nil {
		a.logger().Info("there is no webcam; the web app offers the browser's camera or a demo clip", "reason", err)
		return nil
	}
	webcam.Close()
	return []config.Camera{{Name: "webcam", Source: "0", MinFace: f.minFace, Rotate: f.rotate}}
}

func (a *program) printEvents(events <-chan cameras.Event, asJSON bool) {
	for e := range events {
		name := "a stranger"
		if e.Track.Verdict.Status == recognize.Known {
			name = e.Track.Verdict.Name
		}
		switch {
		case asJSON && e.Kind == pipeline.Ended:
			_ = a.printJSON(e.Track.Record(e.Camera)) // the cameras go on, whether or not anyone reads
		case asJSON:
		case e.Kind == cameras.Arrived:
			fmt.Fprintf(a.out, "%s  %s: %s arrived\n", e.From.Format(time.DateTime), e.Camera, name)
		case e.Kind == cameras.Departed:
			fmt.Fprintf(a.out, "%s  %s: %s left after %v\n", e.To.Format(time.DateTime), e.Camera, name, e.To.Sub(e.From).Round(time.Second))
		}
	}
}
