package app

import (
	"context"
	"reflect"
	"sync"

	"facelive/internal/config"
	"facelive/internal/notify"
	"facelive/internal/notify/alerts"
	"facelive/internal/notify/homeassistant"
	"facelive/internal/notify/webhook"
	"facelive/internal/web"
)

// notifier tells alerts, webhooks and MQTT what happens.
type notifier struct {
	web.Options
	stopRecords func()
	telling     sync.WaitGroup

	// mutex is held while the destinations are replaced, so that no notice falls between.
	mutex                             sync.Mutex
	settings                          config.Config
	hooks                             *webhook.Sender
	bridge                            *homeassistant.Bridge // nil with no broker
	alerts                            *alerts.Sender
	stopHooks, stopBridge, stopAlerts func()
}

// startNotifier must come before the cameras, so that it misses no arrival. It holds notices back until start.
func startNotifier(o web.Options) (n *notifier, start func()) {
	n = &notifier{Options: o, stopHooks: func() {}, stopBridge: func() {}, stopAlerts: func() {}}
	o.Hub.Metrics.Gauge("webhooks_waiting", "Webhooks and alerts in the outbox.", func() float64 {
		waiting, _ := o.Library.Store.WaitingWebhooks() // a scrape has no way to say why
		return float64(waiting)
	})
	subscribe := o.Hub.Subscribe
	if o.Watch { // so that a notice can name its sighting
		subscribe = o.Hub.Stored.Subscribe
	}
	events, _ := subscribe(backlog)
	announcer := notify.Announcer{Settings: o.Hub.Settings, Verdicts: o.Hub.Verdicts, Sighting: o.Library.Store.SightingOf, Tell: n.tell}
	return n, func() { n.telling.Go(func() { announcer.Run(events) }) }
}

func (n *notifier) tell(notice notify.Notice) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.hooks.Tell(notice)
	if n.bridge != nil {
		n.bridge.Tell(notice)
	}
	n.alerts.Tell(notice) // last, since it may search the stored faces
}

// follow delivers to the destinations of some settings. It comes after their cameras have
// started, or the broker would be told that there are none.
func (n *notifier) follow(settings config.Config) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	s := n.Library.Store
	if n.alerts == nil || !reflect.DeepEqual(settings.Alerts.Destinations, n.settings.Alerts.Destinations) {
		n.stopAlerts()
		sources := alerts.Options{Store: s, Settings: n.Hub.Settings, Picture: n.Hub.Picture, SeenBefore: n.History.SeenBefore, Log: n.Log}
		n.alerts = alerts.New(sources, settings.Alerts.Destinations)
		n.stopAlerts = background(n.alerts.Run)
	}
	n.alerts.Note(settings.Alerts.Rules)
	if n.hooks == nil || !reflect.DeepEqual(settings.Webhooks, n.settings.Webhooks) {
		hooks, err := webhook.New(s, settings.Webhooks, n.Log)
		if err != nil {
			return err
		}
		hooks.Link = n.Links.Picture
		var names []string
		for _, camera := range n.Hub.Cameras() {
			names = append(names, camera.Name())
		}
		hooks.WarnOfFilters(names)
		n.stopHooks()
		n.hooks, n.stopHooks = hooks, background(hooks.Run)
	}
	if settings.MQTT != n.settings.MQTT {
		n.stopBridge()
		n.bridge = nil
	}
	if n.bridge == nil && settings.MQTT.Broker != "" {
		bridge, err := homeassistant.New(homeassistant.Options{MQTT: settings.MQTT, Store: s, Hub: n.Hub, Link: n.Links.Picture, Log: n.Log})
		if err != nil {
			return err
		}
		n.bridge, n.stopBridge = bridge, background(bridge.Run)
	}
	if settings.HasKiosk() && n.stopRecords == nil {
		n.stopRecords = background(func(ctx context.Context) { notify.Records(ctx, s, n.Log, n.tell) })
	}
	n.settings = settings
	return nil
}

// background runs a job until stop is called, which waits for it.
func background(job func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

// close comes after the hub's, and gives the last departures a moment to be delivered.
func (n *notifier) close() {
	if n.stopRecords != nil {
		n.stopRecords()
	}
	n.telling.Wait()
	var stopping sync.WaitGroup
	stopping.Go(n.stopAlerts)
	stopping.Go(n.stopHooks)
	stopping.Go(n.stopBridge)
	stopping.Wait()
}
