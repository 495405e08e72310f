package history

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func TestOnlyTheBoxesThatAPlayerNeedsAreKept(t *testing.T) {
	var path []pipeline.Position
	for _, tenth := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 40, 41, 42} {
		x := 20 * float64(min(tenth, 3)) // it stops, and is out of view for a while
		path = append(path, pipeline.Position{Time: time.Duration(tenth) * time.Second / 10, Box: face.Box{X: x, Y: 50, W: 100, H: 100}})
	}
	var times []uint32
	boxes := boxesOf(path, image.Pt(1000, 500))
	for _, b := range boxes {
		times = append(times, b.Milliseconds)
	}
	assert.Equal(t, []uint32{0, 300, 1300, 1500, 4000, 4200}, times)
	assert.Equal(t, store.Box{Milliseconds: 300, X: 600, Y: 1000, W: 1000, H: 2000}, boxes[1])
}

// untraced reads as format 1 and its workers did.
func untraced(read Reader) Reader {
	return func(ctx context.Context, f store.File, progress func(float64)) (Reading, error) {
		r, err := read(ctx, f, progress)
		r.Video.Traced, r.Thumbnail = false, nil
		for i := range r.Tracks {
			r.Tracks[i].Boxes = nil
		}
		return r, err
	}
}

func TestTracingGivesStoredTracksTheirBoxesAndBringsNoneBack(t *testing.T) {
	testkit.NeedNeural(t)
	h := New(testkit.Library(t))
	path := testkit.Video(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second)))
	id, err := Digest(t.Context(), path)
	require.NoError(t, err)
	for _, erased := range []int{0, 1} {
		require.NoError(t, h.Index(t.Context(), []string{path}, untraced(ReadWith(h.library.Pack)), 1, func(Outcome) {}))
		_, err = h.Thumbnail(t.Context(), id)
		require.NoError(t, err, "it is cut from the file meanwhile")
		if erased > 0 {
			require.NoError(t, h.store.DeleteSighting(id+"-2"))
		}
		h.WantTraced(id)
		require.NoError(t, h.traceWanted(t.Context()))
		boxes, err := h.store.BoxesIn(id, 0, 1)
		require.NoError(t, err)
		assert.Len(t, boxes, 2-erased)
		fresh, err := ReadWith(h.library.Pack)(t.Context(), store.File{Path: path}, func(float64) {})
		require.NoError(t, err)
		for _, track := range fresh.Tracks {
			if track.Number == 1 {
				assert.Equal(t, track.Boxes, boxes[id+"-1"])
			}
		}
		jpeg, err := h.store.Thumbnail(id)
		require.NoError(t, err)
		assert.Equal(t, erased > 0, len(jpeg) == 0)
		_, err = h.Forget(t.Context(), path)
		require.NoError(t, err)
	}
}

func TestAPhotoOnItsSideIsBoxedUpright(t *testing.T) {
	testkit.NeedNeural(t)
	upright, err := capture.DecodePhoto(testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second))))
	require.NoError(t, err)
	turned, err := upright.Turned(1)
	require.NoError(t, err)
	jpeg, err := turned.JPEG(90)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "side.jpg")
	require.NoError(t, os.WriteFile(path, jpeg, 0o600))
	r, err := ReadWith(testkit.Pack(t, testkit.PackName()))(t.Context(), store.File{Path: path}, func(float64) {})
	require.NoError(t, err)
	assert.Equal(t, 270, r.Video.Rotate)
	box := r.Tracks[0].Boxes[0]
	assert.InDelta(t, testkit.Left/480.0, float64(box.X+box.W/2)/store.WholeSide, 0.05)
}
