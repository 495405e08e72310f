// Package app builds, starts and stops one server: its cameras, its kiosk, its jobs and its web app.
package app

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/google/uuid"

	"facelive/capture"
	"facelive/internal/cameras"
	"facelive/internal/config"
	"facelive/internal/engine/gallery"
	"facelive/internal/history"
	"facelive/internal/kiosk"
	"facelive/internal/notify/links"
	"facelive/internal/people"
	"facelive/internal/setup"
	"facelive/internal/web"
	"facelive/internal/web/compreface"
	"facelive/recognize"
)

// Options are what a command gives its server.
type Options struct {
	Library  *gallery.Library
	DataDir  string
	Settings config.Config
	// Command is run or kiosk.
	Command string
	// Reloads, if set, brings the settings whenever their file is read again.
	Reloads <-chan config.Config
	// Watch has it store sightings and let them expire. A folder has one such server at a time, and one with a kiosk.
	Watch bool
	// Kiosk holds the desk's words, for when the server has one. NoKiosk, if set, says why it can have none.
	Kiosk   kiosk.Options
	NoKiosk error
	// KeepPath adds each track's boxes to the events.
	KeepPath bool
	// Listen, if set, is given the cameras' events until they end.
	Listen func(<-chan cameras.Event)
	// DefaultCameras, if set, is asked when the settings name none.
	DefaultCameras func() []config.Camera
	OpenWebcam     func(source string) (capture.Source, error)
	Doctor         func() []web.Finding

	Log *slog.Logger
	// Say tells the user something. With ShowToken, that is on a terminal and never in a log.
	Say       func(words ...string)
	ShowToken bool
	// Prepare brings the library up to date before the cameras start, showing its progress.
	Prepare func(context.Context) error
}

// BadSetting is a fault in how the server was set up.
type BadSetting struct{ error }

// backlog is how many of the cameras' events may wait for a listener.
const backlog = 4096

// Run serves until ctx ends, or until the cameras do if they are all files.
func Run(ctx context.Context, o Options) error {
	if err := o.prepare(ctx); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	site := web.Options{Library: o.Library, History: history.New(o.Library), Config: o.Settings, Watch: o.Watch, Doctor: o.Doctor, Log: o.Log}
	site.People = people.New(o.Library, site.History, "app or API")
	var err error
	site.Kiosk, err = o.openKiosk(site.People)
	if err != nil {
		return err
	}
	site.Hub = cameras.NewHub(o.Library, cameras.Options{Settings: o.Settings, KeepPath: o.KeepPath, Attend: site.Kiosk.Look, OpenWebcam: o.OpenWebcam, Log: o.Log})
	defer site.Hub.Close()
	site.Links, err = links.New(o.Library.Store, site.Hub)
	if err != nil {
		return err
	}
	notifier, startTelling := startNotifier(site)
	admit := o.admission(ctx, site.Kiosk)
	follow := func(settings config.Config) error {
		return errors.Join(o.configureKiosk(site.Kiosk, settings.Kiosk), notifier.follow(settings))
	}
	site.Setup, err = setup.Open(setup.Options{
		Store: o.Library.Store, Hub: site.Hub, Command: o.Command, Admit: admit, Changed: follow, Log: o.Log,
	}, o.Settings, o.DefaultCameras)
	if err == nil {
		err = admit(site.Setup.Settings())
	}
	if err == nil {
		site.CompreFace, err = compreFace(site)
	}
	if err != nil {
		return err
	}
	waitForJobs := startJobs(ctx, &site)
	defer waitForJobs()
	defer stop()

	var listeners sync.WaitGroup
	defer listeners.Wait()
	var toStart []func()
	for _, listen := range o.listeners(site.Hub) {
		events, _ := site.Hub.Subscribe(backlog)
		toStart = append(toStart, func() { listen(events) })
	}
	defer notifier.close()
	defer site.Hub.Close()
	return o.serve(ctx, site, func() error {
		if err := o.apply(site.Setup, o.Settings); err != nil {
			return err
		}
		for _, listen := range toStart { // only now, since sightings expire by the days that were set in the app
			listeners.Go(listen)
		}
		startTelling()
		go o.reload(ctx, site.Setup)
		go endWithFiles(ctx, site.Hub, stop)
		return nil
	})
}

// prepare does all that can fail or take long before anything is started.
func (o Options) prepare(ctx context.Context) error {
	if second := o.Library.Pack.Second(); second != nil {
		second.Warm() // or the first doubtful face would hold up its camera
	}
	if o.Watch {
		if err := o.Library.Store.Claim("run"); err != nil {
			return err
		}
	}
	if err := checkFiles(ctx, o.Settings.Cameras); err != nil {
		return err
	}
	return o.Prepare(ctx)
}

func (o Options) listeners(hub *cameras.Hub) (all []func(<-chan cameras.Event)) {
	if o.Watch {
		all = append(all, hub.Record)
	}
	if o.Listen != nil {
		all = append(all, o.Listen)
	}
	return all
}

// compreFace returns nil unless it is turned on.
func compreFace(site web.Options) (http.Handler, error) {
	text := strings.TrimSpace(os.Getenv("FACELIVE_COMPREFACE_KEY"))
	if text == "" {
		return nil, nil
	}
	key, err := uuid.Parse(text)
	if err != nil {
		return nil, BadSetting{errors.New("FACELIVE_COMPREFACE_KEY must be a UUID, as CompreFace's keys are; `uuidgen` makes one")}
	}
	strictness := func() recognize.Strictness { return site.Hub.Settings().Strictness }
	return compreface.New(site.Library, site.People.By("CompreFace"), strictness, key, site.Log), nil
}
