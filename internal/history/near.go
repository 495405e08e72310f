package history

import (
	"context"
	"math"
	"sync"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/store"
	"facelive/models"
)

// sightingsNear returns, by id, the means of the sightings that may show a face. With quickly, it
// goes by their signs first, and may miss a few of those that are least like it.
func (h *History) sightingsNear(ctx context.Context, centre face.Vector, quickly bool) (map[string]face.Vector, error) {
	blocks, err := h.store.Blocks()
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	near, sought, least := map[string]face.Vector{}, centre.Pack(), h.library.Pack.Thresholds().Different
	read := h.store.Means
	if quickly && h.hasSigns() {
		picks := signsNear(centre, least)
		read = func(network string, b store.Block) ([]string, [][]byte, error) {
			return h.store.MeansBySigns(network, b, picks)
		}
	}
	err = jobs.Each(ctx, blocks, "", jobs.Silent, func(b store.Block) error {
		ids, means, err := read(h.network(), b)
		for i, mean := range means {
			if cosine(sought, mean) > least {
				v, _ := face.Unpack(mean) // it has a length, since it has a cosine
				mutex.Lock()
				near[ids[i]] = v
				mutex.Unlock()
			}
		}
		return err
	})
	return near, err
}

// hasSigns is true of the one network whose values are known to spread evenly enough for signs to tell a cosine.
func (h *History) hasSigns() bool { return h.library.Pack.Base() == models.Neural }

// signsNear returns a test that passes the signs of nearly all vectors whose cosine with v is above least.
//
// For a unit vector x of D normal values, v·sign(x) has the mean cos·√(2D/π), and a variance of 1 − 2/π at most.
func signsNear(v face.Vector, least float64) func(signs []byte) bool {
	const deviations = 1.5 // a face that could be named lies two more above least
	bar := float32(least*math.Sqrt(2*float64(len(v))/math.Pi) - deviations*math.Sqrt(1-2/math.Pi))
	// What each byte of signs adds to the product, for each value of that byte.
	adds := make([][256]float32, (len(v)+7)/8)
	for i, value := range v {
		for signs := range 256 {
			adds[i/8][signs] += value * float32(1-2*(signs>>(i%8)&1))
		}
	}
	return func(signs []byte) bool {
		var product float32
		for i, b := range signs[:len(adds)] {
			product += adds[i][b]
		}
		return product > bar
	}
}

// cosine compares two packed vectors, several times faster than by unpacking them.
func cosine(a, b []byte) float64 {
	var ab, aa, bb int
	for i := range min(len(a), len(b)) {
		x, y := int(int8(a[i])), int(int8(b[i]))
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return float64(ab) / math.Sqrt(float64(aa)*float64(bb))
}
