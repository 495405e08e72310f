package detect

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
)

const tick = 100 * time.Millisecond

// counter counts a detector's calls by the picture's size.
type counter struct {
	Detector
	calls map[image.Point]int
}

func (c counter) Detect(picture *capture.Frame) ([]face.Detection, error) {
	c.calls[picture.Bounds().Size()]++
	return c.Detector.Detect(picture)
}

func find(t *testing.T, s *Scanner, f *capture.Frame, at time.Duration, expected []face.Box) (boxes []face.Box) {
	f.Time = at
	faces, err := s.Find(f, expected)
	require.NoError(t, err)
	for _, d := range faces {
		boxes = append(boxes, d.Box)
	}
	return boxes
}

func TestScannerFindsAndFollowsAFace(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		s := NewScanner(d, Limits{})
		boxes := find(t, s, stage(t), 0, nil)
		require.Empty(t, boxes)
		for i := 2; i <= 10; i++ { // from the next glance
			x := float64(300 + 10*i)
			boxes = find(t, s, stage(t, face.Point{X: x, Y: 100}), time.Duration(i)*tick, boxes)
			require.Len(t, boxes, 1, "frame %d", i)
			assert.InDelta(t, x+80, boxes[0].Centre().X, 15)
		}
		assert.Empty(t, find(t, s, stage(t), 11*tick, boxes))
	})
}

func TestStillSceneCostsOneWindowAFace(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		c := counter{d, map[image.Point]int{}}
		s, f := NewScanner(c, Limits{}), stage(t, face.Point{X: 100, Y: 100})
		boxes := find(t, s, f, 0, nil)
		clear(c.calls)
		for i := 1; i <= 20; i++ {
			boxes = find(t, s, f, time.Duration(i)*tick, boxes)
			require.Len(t, boxes, 1)
		}
		assert.Equal(t, 20, c.calls[image.Pt(windowSide, windowSide)])
		assert.LessOrEqual(t, c.calls[image.Pt(tileWidth, tileHeight)], 2)

		clear(c.calls)
		find(t, s, f, sweepEvery, boxes)
		assert.Greater(t, c.calls[image.Pt(tileWidth, tileHeight)], 2, "a sweep")
		assert.Len(t, c.calls, 2, "the detector sees only two sizes")
	})
}

func TestLimits(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		f, leftHalf := stage(t, face.Point{X: 40, Y: 100}, face.Point{X: 440, Y: 100}), face.Box{W: 0.5, H: 1}
		both := find(t, NewScanner(d, Limits{}), f, 0, nil)
		require.Len(t, both, 2)
		slices.SortFunc(both, func(a, b face.Box) int { return int(a.X - b.X) })
		spot := face.Around(face.Point{X: both[0].Centre().X / 640, Y: both[0].Centre().Y / 360}, 0.02, 0.03)
		for name, c := range map[string]struct {
			limits Limits
			want   []face.Box
		}{
			"large enough":        {Limits{MinFace: 0.8 * both[0].W}, both},
			"too small":           {Limits{MinFace: 1.3 * both[0].W}, nil},
			"watched":             {Limits{Watch: leftHalf}, both[:1]},
			"watched, in a spot":  {Limits{Watch: spot, MinFace: 0.8 * both[0].W}, both[:1]},
			"ignored":             {Limits{Ignore: []face.Box{leftHalf}}, both[1:]},
			"watched but ignored": {Limits{Watch: leftHalf, Ignore: []face.Box{leftHalf}}, nil},
		} {
			got := find(t, NewScanner(d, c.limits), f, 0, nil)
			assert.Len(t, got, len(c.want), name)
			for _, want := range c.want {
				assert.True(t, slices.ContainsFunc(got, func(b face.Box) bool { return b.IoU(want) > 0.6 }), name)
			}
		}
		assert.Len(t, find(t, NewScanner(d, Limits{Watch: leftHalf}), f, 0, both), 1, "a face is not followed outside")
	})
}

type broken struct{}

func (broken) Detect(*capture.Frame) ([]face.Detection, error) { return nil, errors.New("broken") }

func TestScannerPassesOnErrors(t *testing.T) {
	for _, expected := range [][]face.Box{nil, {{W: 50, H: 50}}} {
		_, err := NewScanner(broken{}, Limits{}).Find(stage(t), expected)
		assert.EqualError(t, err, "broken")
	}
}

func TestTilesCoverEveryCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sizes := []image.Point{{2, 2}, {18, 2}, {8192, 2}, {2, 4352}, {8192, 100}, {352, 224}, {354, 226}, {1920, 1080}, {3840, 2160}}
	for range 30 {
		sizes = append(sizes, image.Pt(2+2*random.IntN(600), 2+2*random.IntN(600)))
	}
	for _, size := range sizes {
		for _, minFace := range []float64{0, 1, 60, 5000} {
			s := NewScanner(nil, Limits{MinFace: minFace})
			s.resize(&capture.Frame{Width: size.X, Height: size.Y})
			some := slices.DeleteFunc(s.grid.all(), func(int) bool { return random.IntN(20) > 0 })
			for _, cells := range [][]int{s.grid.all(), some} {
				for _, scale := range s.scales {
					tiles := s.cover(cells, scale)
					require.LessOrEqual(t, len(tiles), len(cells))
					for _, i := range cells {
						p := s.grid.centre(i) // which, in the last row or column, may be off the frame
						p = face.Point{X: min(p.X, float64(size.X-1)), Y: min(p.Y, float64(size.Y-1))}
						if !slices.ContainsFunc(tiles, func(b face.Box) bool { return b.Contains(p) }) {
							t.Fatalf("%v, least face %v, scale %v: no tile holds %v", size, minFace, scale, p)
						}
					}
				}
			}
		}
	}
}
