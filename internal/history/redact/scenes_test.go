package redact

import (
	"bytes"
	"encoding/json"
	"image"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"facelive/capture"
)

// truth is a scene's *.truth.json. A box is its frame, left, top, width, height, and the share of it that is visible.
type truth struct {
	FPS    float64
	Frames int
	Visits []struct {
		Name  string
		Boxes [][6]float64
	}
}

func readTruth(t testing.TB, video string) (scene truth) {
	data, err := os.ReadFile(strings.TrimSuffix(video, ".mp4") + ".truth.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &scene))
	return scene
}

// pairs returns the enrolled people two by two, in the order in which they first come.
func (scene truth) pairs() (pairs [][]string) {
	var names []string
	for _, v := range scene.Visits {
		if v.Name != "" && !slices.Contains(names, v.Name) {
			names = append(names, v.Name)
		}
	}
	return slices.Collect(slices.Chunk(names[:len(names)&^1], 2))
}

// tally counts clearly visible boxes, and pixels.
type tally struct {
	others, hidden, kept, clear int
	otherArea, paintedArea      int
}

func (a *tally) add(b tally) {
	*a = tally{a.others + b.others, a.hidden + b.hidden, a.kept + b.kept, a.clear + b.clear, a.otherArea + b.otherArea, a.paintedArea + b.paintedArea}
}

func (a tally) shares() (hidden, area, clear float64) {
	return 100 * float64(a.hidden) / float64(a.others), float64(a.paintedArea) / float64(a.otherArea), 100 * float64(a.clear) / float64(a.kept)
}

// score paints a mask, which must fill, on blank frames. A box is hidden if nine tenths of it are painted, and clear if nine tenths are not.
func (scene truth) score(m *Mask, kept func(name string) bool) (sum tally) {
	const clearlyVisible = 0.7
	f := capture.NewFrame(m.plan.Width, m.plan.Height)
	luma := f.Plane(0)
	// count returns how much is painted in an area, and may blank it again.
	count := func(r image.Rectangle, wipe bool) (n int) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			row := luma.Pix[y*luma.Stride:][r.Min.X:r.Max.X]
			n += bytes.Count(row, []byte{byte(black[0])})
			if wipe {
				clear(row)
			}
		}
		return n
	}
	clear(luma.Pix)
	next := make([]int, len(scene.Visits))
	for frame := range scene.Frames {
		f.Time = time.Duration(float64(frame)*float64(time.Second)/scene.FPS + 0.5)
		painted := m.Paint(f)
		for i, v := range scene.Visits {
			if next[i] == len(v.Boxes) || int(v.Boxes[next[i]][0]) != frame {
				continue
			}
			b := v.Boxes[next[i]]
			next[i]++
			r := image.Rect(int(b[1]), int(b[2]), int(b[1]+b[3]), int(b[2]+b[4])).Intersect(f.Bounds())
			if b[5] < clearlyVisible || r.Empty() {
				continue
			}
			share := float64(count(r, false)) / float64(r.Dx()*r.Dy())
			switch isKept := kept(v.Name); {
			case isKept && share <= 0.1:
				sum.add(tally{kept: 1, clear: 1})
			case isKept:
				sum.add(tally{kept: 1})
			case share >= 0.9:
				sum.add(tally{others: 1, hidden: 1, otherArea: r.Dx() * r.Dy()})
			default:
				sum.add(tally{others: 1, otherArea: r.Dx() * r.Dy()})
			}
		}
		for _, r := range painted {
			sum.paintedArea += count(r, true)
		}
	}
	return sum
}
