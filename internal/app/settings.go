package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"facelive/capture"
	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/kiosk"
	"facelive/internal/setup"
)

// admission returns what refuses settings that this server cannot run. It opens the desk for the first that have one.
func (o Options) admission(ctx context.Context, desk *kiosk.Kiosk) func(config.Config) error {
	opened := false
	return func(settings config.Config) error {
		if !o.Watch && len(settings.WithRole(config.WatchRole)) > 0 {
			return errors.New("this server is only a kiosk; give the camera the role kiosk, or add it to `facelive run`")
		}
		if opened || !settings.HasKiosk() {
			return nil
		}
		if o.NoKiosk != nil {
			return o.NoKiosk
		}
		if err := o.Library.Store.Claim("kiosk"); err != nil {
			return err
		}
		strictness := settings.Kiosk.Strictness
		for _, c := range settings.WithRole(config.KioskRole) {
			strictness = settings.Complete(c).Strictness
		}
		o.Log.Info("starting the kiosk", "strictness", strictness, "camera", cmp.Or(settings.KioskCamera(), "each screen's own"))
		opened = true
		go desk.Expire(ctx)
		return nil
	}
}

// apply has the server follow the settings of the file and the flags.
func (o Options) apply(s *setup.Setup, given config.Config) error {
	if err := s.Apply(given); err != nil {
		return err
	}
	return o.rememberKiosk(given.Kiosk)
}

// reload follows the settings file until ctx ends.
func (o Options) reload(ctx context.Context, s *setup.Setup) {
	for {
		select {
		case <-ctx.Done():
			return
		case settings := <-o.Reloads:
			if !reflect.DeepEqual(settings, withStartOnly(settings, o.Settings)) {
				o.Log.Warn("listen, access, stream, kiosk.words, index, index_roots and pprof change only when facelive starts again")
			}
			err := errors.Join(checkFiles(ctx, settings.Cameras), checkKiosk(settings.Kiosk))
			if err == nil {
				err = o.apply(s, withStartOnly(settings, o.Settings))
			}
			if err != nil {
				o.Log.Error("the settings cannot be reloaded", "reason", err)
			} else {
				o.Log.Info("the settings are reloaded")
			}
		}
	}
}

// withStartOnly returns settings with those that are read only at the start taken from others.
func withStartOnly(c, from config.Config) config.Config {
	c.Listen, c.Access, c.Stream, c.Kiosk.Words, c.Pprof = from.Listen, from.Access, from.Stream, from.Kiosk.Words, from.Pprof
	c.Index, c.IndexRoots = from.Index, from.IndexRoots
	return c
}

// checkFiles fails early for a file that cannot be played. A camera may come up
// later, but a mistyped path will not.
func checkFiles(ctx context.Context, settings []config.Camera) error {
	for i, c := range settings {
		if c.Kind() != config.File {
			continue
		}
		video, err := capture.OpenFile(ctx, c.Source)
		if err != nil { // the source is not quoted, since it may be a mistyped address
			return fmt.Errorf("source %d (%s) is taken for a video file: %w", i+1, c.Name, err)
		}
		video.Close()
	}
	return nil
}

// endWithFiles calls end once the cameras of the settings are all files, and have all come to their end.
func endWithFiles(ctx context.Context, hub *cameras.Hub, end func()) {
	unfinished := func(settings config.Camera) bool {
		c, err := hub.Camera(settings.Name)
		return err != nil || c.Status().State != cameras.Finished
	}
	for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
		if all := hub.Settings().Cameras; len(all) > 0 && !slices.ContainsFunc(all, unfinished) {
			end()
		}
	}
}
