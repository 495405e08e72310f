package cameras

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

const (
	// strangerDelay gives a resident time to be named before they count as a stranger.
	strangerDelay = 2 * time.Second
	// departureDelay lets somebody look away without departing. It adds to the tracker's own wait.
	departureDelay = 3 * time.Second
)

// presence turns track events into one arrival and one departure for each stay.
type presence struct {
	announce func(Event)
	// undecidedDelay returns how long a face with no verdict must stay to arrive.
	undecidedDelay func() time.Duration

	mutex sync.Mutex
	stays []*stay // oldest first
}

type stay struct {
	latest  Event // with From as the start of the stay
	who     string
	tracks  []int
	emptied time.Time // when its last track ended
	arrived bool
}

// resumedBy reports whether a track is this person's face turning back, before it has their name.
func (s *stay) resumedBy(t pipeline.Track) bool {
	return t.Verdict.Status != recognize.Known && t.Visit == s.latest.Track.Visit && t.ID != s.latest.Track.ID
}

func (p *presence) observe(e Event, now time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if e.Track.Fixture {
		p.release(e, now)
		return
	}
	who := cmp.Or(e.Track.Verdict.Person, e.Track.Visit)
	e.Track.Samples, e.Track.Crops, e.Track.Path = nil, nil, nil
	var own *stay
	p.stays = slices.DeleteFunc(p.stays, func(s *stay) bool {
		if s.latest.Camera != e.Camera {
			return false
		}
		if (s.who == who || s.resumedBy(e.Track)) && !e.Track.Verdict.Dismissed {
			own = s
		}
		if i := slices.Index(s.tracks, e.Track.ID); i >= 0 {
			s.tracks, s.emptied = slices.Delete(s.tracks, i, i+1), now
			// A stranger who gets a name has not left.
			return s != own && len(s.tracks) == 0 && s.latest.Track.Verdict.Status != recognize.Known
		}
		return false
	})
	if e.Track.Verdict.Dismissed {
		return
	}
	if own == nil {
		own = &stay{who: who, latest: e, emptied: now}
		p.stays = append(p.stays, own)
	}
	if own.who == who {
		e.From = own.latest.From
		own.latest = e
	}
	own.latest.To = e.To
	if e.Kind != pipeline.Ended {
		own.tracks = append(own.tracks, e.Track.ID)
	}
	if status := e.Track.Verdict.Status; status == recognize.Known || status == recognize.Unknown && e.Kind == pipeline.Ended {
		p.arrive(own)
	}
}

// release takes a track out of its stay, as though it had ended.
func (p *presence) release(e Event, now time.Time) {
	for _, s := range p.stays {
		i := slices.Index(s.tracks, e.Track.ID)
		if i >= 0 && s.latest.Camera == e.Camera {
			s.tracks, s.emptied = slices.Delete(s.tracks, i, i+1), now
		}
	}
}

func (p *presence) arrive(s *stay) {
	if !s.arrived {
		s.arrived = true
		p.say(Arrived, s)
	}
}

func (p *presence) say(kind pipeline.Kind, s *stay) {
	e := s.latest
	e.Kind = kind
	p.announce(e)
}

// tick announces what has become due by now.
func (p *presence) tick(now time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stays = slices.DeleteFunc(p.stays, func(s *stay) bool {
		delay := strangerDelay
		if s.latest.Track.Verdict.Status == recognize.Undecided {
			delay = max(p.undecidedDelay(), delay)
		}
		if len(s.tracks) > 0 && now.Sub(s.latest.From) >= delay {
			p.arrive(s)
		}
		over := len(s.tracks) == 0 && now.Sub(s.emptied) >= departureDelay
		if over && s.arrived {
			p.say(Departed, s)
		}
		return over
	})
}

// dismiss ends some stays at once.
func (p *presence) dismiss(picks func(latest Event) bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stays = slices.DeleteFunc(p.stays, func(s *stay) bool {
		picked := picks(s.latest)
		if picked && s.arrived {
			p.say(Departed, s)
		}
		return picked
	})
}

// Here returns the latest event of everyone who has arrived and not departed.
func (p *presence) Here() []Event {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var here []Event
	for _, s := range p.stays {
		if s.arrived {
			here = append(here, s.latest)
		}
	}
	return here
}
