package cameras

import (
	"slices"
	"sync"

	"facelive/face"
	"facelive/recognize"
)

// erasedVisits are those of people who were erased while in view. Such a face is
// followed until it leaves, but it is neither stored nor reported as a stranger's.
type erasedVisits struct{ visits sync.Map }

func (v *erasedVisits) has(visit string) bool {
	_, erased := v.visits.Load(visit)
	return erased
}

// forget drops from memory what a user has erased. Only people are known here by their face,
// so the tracks that have ended all go, in case the erasure was of a stranger or a sighting.
func (h *Hub) forget(gone []recognize.Person) {
	shows := func(mean face.Vector) bool {
		return slices.ContainsFunc(gone, func(p recognize.Person) bool { return mean.Dot(p.Mean) > h.library.Pack.Thresholds().Different })
	}
	isGone := func(person string) bool {
		return slices.ContainsFunc(gone, func(p recognize.Person) bool { return p.ID == person })
	}
	for _, c := range h.Cameras() {
		for _, e := range c.analyst.dropEnded(shows) {
			mean, _ := face.Mean(e.Track.Samples)
			if v := e.Track.Verdict; isGone(v.Person) || v.Status != recognize.Known && shows(mean) {
				h.erased.visits.Store(e.Track.Visit, true)
			}
		}
	}
	h.dismiss(func(e Event) bool { return isGone(e.Track.Verdict.Person) || h.erased.has(e.Track.Visit) })
}

// dropEnded forgets the tracks that have ended, and the recent visits of some faces. It returns
// those tracks with the living ones.
func (a *analyst) dropEnded(shows func(mean face.Vector) bool) []Event {
	a.working.Lock()
	defer a.working.Unlock()
	all := append(a.living(), a.ended...)
	a.ended = nil
	a.barClips(a.latestAt)
	a.pipeline.ForgetVisits(shows)
	return all
}
