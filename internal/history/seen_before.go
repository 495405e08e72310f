package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"facelive/face"
	"facelive/internal/store"
	"facelive/models"
)

const (
	// awaySeconds parts two calls. Somebody who walks from one camera to the next has not come again.
	awaySeconds = 10 * 60
	// wariness is the share of the way from the grouping's threshold to 1 that a match must also go,
	// since the best of very many faces is often a little like any other.
	wariness = 0.2
	// mostAlike bounds the faces that are looked up.
	mostAlike = 500
)

// SeenBefore reports whether a sighting surely shows a stranger whom a camera saw on an earlier call.
// It waits for no grouping, and says no in any doubt.
func (h *History) SeenBefore(ctx context.Context, sighting string) (bool, error) {
	if h.library.Pack.Base() == models.Classic { // it takes too many people for one
		return false, nil
	}
	found, err := h.store.Likenesses(h.network(), []string{sighting})
	if err != nil || len(found) == 0 || !found[0].Clear {
		return false, err
	}
	now := found[0]
	mean, err := face.Unpack(now.Mean)
	if err != nil {
		return false, err
	}
	alike, cosines, err := h.surelyAlike(ctx, mean)
	if err != nil {
		return false, err
	}
	slices.SortFunc(alike, func(a, b store.Likeness) int { return cmp.Compare(cosines[b.ID], cosines[a.ID]) })
	if slices.ContainsFunc(alike, func(l store.Likeness) bool { return l.Named }) { // it may be a resident on a bad day
		return false, nil
	}
	i := slices.IndexFunc(alike, func(l store.Likeness) bool {
		return l.Clear && l.Visit != now.Visit && l.Ended <= now.Began-awaySeconds
	})
	if i < 0 || alike[i].Stranger == 0 {
		return i >= 0, nil
	}
	return h.wouldJoin(mean, alike[i].Stranger)
}

// surelyAlike returns the sightings that are most like a face, and their cosines with it.
func (h *History) surelyAlike(ctx context.Context, mean face.Vector) ([]store.Likeness, map[string]float64, error) {
	var mutex sync.Mutex
	sought, same, cosines := mean.Pack(), h.library.Pack.Thresholds().Same, map[string]float64{}
	err := h.eachMean(ctx, func(id string, packed []byte) {
		if !(cosine(sought, packed) >= same) { // the plain cosine is far cheaper than the metric's
			return
		}
		other, _ := face.Unpack(packed) // it has a length, since it has a cosine
		if c := h.library.Pack.ThresholdMetric().Cosine(mean, other); c >= same+wariness*(1-same) {
			mutex.Lock()
			defer mutex.Unlock()
			cosines[id] = c
		}
	})
	if err != nil {
		return nil, nil, err
	}
	ids := slices.SortedFunc(maps.Keys(cosines), func(a, b string) int { return cmp.Compare(cosines[b], cosines[a]) })
	alike, err := h.store.Likenesses(h.network(), ids[:min(len(ids), mostAlike)])
	return alike, cosines, err
}

// wouldJoin reports whether a face is like a stranger's on average, as grouping asks.
func (h *History) wouldJoin(mean face.Vector, stranger int64) (bool, error) {
	faces, err := h.store.LikenessesOf(h.network(), stranger)
	var sum float64
	for _, f := range faces {
		other, err := face.Unpack(f.Mean)
		if err != nil {
			return false, err
		}
		sum += h.library.Pack.ThresholdMetric().Cosine(mean, other)
	}
	return len(faces) > 0 && sum/float64(len(faces)) >= h.library.Pack.Thresholds().Same, err
}
