package cameras

import (
	"runtime"
	"sync"
	"time"

	"facelive/internal/engine/pipeline"
)

// governor sheds work, evenly, when the machine cannot keep up with its cameras.
// First every camera is analysed more frugally, but for the faces that await a verdict.
// That has an end, since the longer the gap between two looks, the more each costs.
// Then the cameras take turns, each resting, undecoded, for the same share of the time.
type governor struct {
	mutex   sync.Mutex
	frugal  bool
	resting float64   // share of the time
	busy    float64   // the share of the time that the networks work, smoothed
	calm    time.Time // since when there has been time to spare
}

const (
	// When the networks are busier than this, frames queue for them.
	fullest = 0.85
	// longestDelay is that beyond which cameras take turns.
	longestDelay = time.Second
	// It stops being frugal when they have been under easy for the time of recovery.
	easy, recovery = 0.5, 30 * time.Second
	// burst is the shortest turn, which is enough to find a face and name it.
	burst = 1500 * time.Millisecond
)

// adjust takes, four times a second, how busy the networks have been since, and
// the cameras' mean delay. It reports whether shedding has begun or ended.
func (g *governor) adjust(now time.Time, busy float64, delay time.Duration, cameras int) (changed bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	was := g.frugal
	g.busy += (busy - g.busy) / 8
	if g.busy > easy || g.resting > 0 {
		g.calm = now
	}
	switch {
	case cameras <= runtime.GOMAXPROCS(0): // each has a core, and newer frames replace waiting ones
		g.frugal, g.resting = false, 0
	case !g.frugal:
		g.frugal = g.busy > fullest
	default:
		const step, least = 0.02, 0.05
		awake := (1 - g.resting) * (1 + step)
		if busy < easy && delay < longestDelay { // a rush has passed
			awake += step * 5
		}
		if g.busy > fullest && delay > longestDelay {
			// The longer the queue, the faster it sheds, as when all cameras connect at once.
			awake = (1 - g.resting) * (1 - min(3*step*delay.Seconds(), 0.2))
		}
		g.resting = 1 - min(max(awake, least), 1)
		g.frugal = now.Sub(g.calm) < recovery
	}
	return g.frugal != was
}

func (g *governor) state() (frugal bool, resting float64) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.frugal, g.resting
}

// turns says when one camera rests.
type turns struct {
	// stagger is from 0 to 1, and keeps cameras from resting in step.
	stagger     float64
	resting     bool
	last, began time.Time // of the last frame, and of the turn
	credit      float64   // seconds that it may be awake
}

// awake is asked at each frame. A turn can start only at a keyframe.
func (t *turns) awake(now time.Time, key bool, share float64) bool {
	const mostCredit = 3
	passed := min(now.Sub(t.last).Seconds(), 1)
	t.last, t.credit = now, min(t.credit+(1-share)*passed, mostCredit)
	if !t.resting {
		t.credit -= passed
	}
	switch {
	case share == 0 && (key || !t.resting):
		t.resting, t.credit = false, t.stagger
	case t.resting && key && t.credit > 0:
		t.resting, t.began = false, now
	case !t.resting && t.credit < -burst.Seconds()/2 && now.Sub(t.began) > burst:
		t.resting = true
	}
	return !t.resting
}

// govern measures the load until the hub stops, and says when shedding begins or ends.
func (h *Hub) govern() {
	const probes = 12
	for ticks := time.Tick(250 * time.Millisecond / probes); h.ctx.Err() == nil; {
		var busy float64
		for range probes {
			<-ticks
			busy += h.library.Pack.Busy() / probes
		}
		var running int
		online := false
		var delay time.Duration
		for _, c := range h.Cameras() {
			s := c.Status()
			if online = online || s.State == Online; s.State == Online && !s.Dozing {
				running, delay = running+1, delay+time.Duration(s.Delay)*time.Millisecond
			}
		}
		delay /= time.Duration(max(running, 1))
		changed := h.governor.adjust(time.Now(), busy, delay, running)
		h.online.Store(online)
		h.strained.Store(running > 0 && (busy > fullest || delay > pipeline.Beat))
		if frugal, _ := h.governor.state(); changed && frugal {
			h.options.Log.Warn("overloaded: faces that have a verdict get less attention, so brief visits may be missed; use fewer or smaller streams, or raise min_face", "cameras", running)
		} else if changed {
			h.options.Log.Info("keeping up again")
		}
	}
}
