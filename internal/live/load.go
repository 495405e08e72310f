package live

import "time"

// load measures how well analysis keeps up with a camera. When it cannot, newer
// frames take the place of waiting ones, so every camera is looked at less often.
type load struct {
	since       time.Time
	due, looked int
	waited      time.Duration

	// These are of the last full period.
	rate       float64 // looks a second
	delay      time.Duration
	overloaded bool
}

const loadPeriod = 5 * time.Second

// look records a frame that was analysed so long after it came. It reports whether
// that began or ended an overload.
func (l *load) look(now time.Time, delay time.Duration) (changed bool) {
	if l.since.IsZero() {
		*l = load{since: now}
		return false
	}
	l.looked++
	l.waited += delay
	period := now.Sub(l.since)
	if period < loadPeriod {
		return false
	}
	// The two shares differ, so that a camera near the limit fills no log.
	share := float64(l.looked) / float64(max(l.due, 1))
	overloaded := share < 0.6 || l.overloaded && share < 0.85
	changed = overloaded != l.overloaded
	*l = load{since: now, rate: float64(l.looked) / period.Seconds(), delay: l.waited / time.Duration(l.looked), overloaded: overloaded}
	return changed
}

// due records that some frames should be analysed.
func (a *analyst) due(frames int) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.load.due += frames
}

func (a *analyst) looked(captured time.Time) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	switch changed := a.load.look(time.Now(), time.Since(captured)); {
	case changed && a.load.overloaded:
		a.camera.log.Warn("overloaded: looking at fewer frames, so brief visits may be missed; use fewer or smaller streams, or raise min_face",
			"looks_per_second", int(a.load.rate+0.5))
	case changed:
		a.camera.log.Info("keeping up again")
	}
}
