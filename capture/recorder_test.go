package capture

import (
	"bytes"
	"errors"
	"image"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// record copies a video to out.mp4, up to a time.
func record(t *testing.T, path string, end time.Duration) (err error) {
	v, err := OpenFile(t.Context(), path)
	require.NoError(t, err)
	defer v.Close()
	r := NewRecorder("out.mp4", v.Interval(), v)
	defer func() { err = errors.Join(err, r.Close()) }()
	for {
		at, err := v.Next()
		if errors.Is(err, io.EOF) || at >= end {
			return nil
		}
		require.NoError(t, err)
		f, err := v.Frame()
		require.NoError(t, err)
		if err := r.Write(f); err != nil {
			return err
		}
	}
}

// probe returns entries of the recording's streams.
func probe(t *testing.T, streams, entries string) string {
	return strings.TrimSpace(string(run(t, "ffprobe", "-select_streams "+streams+" -show_entries stream="+entries+" -of csv=p=0 out.mp4")))
}

func TestRecordingPlaysInABrowser(t *testing.T) {
	workshop(t)
	times := []time.Duration{0, 40 * time.Millisecond, 200 * time.Millisecond, time.Minute}
	r := NewRecorder("out.mp4", 40*time.Millisecond, nil)
	for _, at := range times {
		f := portrait(t)
		f.Time = at
		require.NoError(t, r.Write(f))
	}
	require.NoError(t, r.Close())

	frames := framesOf(t, "out.mp4")
	require.Len(t, frames, len(times))
	for i, f := range frames {
		assert.Equal(t, times[i], f.Time)
		assert.Less(t, difference(t, portrait(t).Pix, f.Pix), 5.0)
	}
	data := read(t, "out.mp4")
	assert.Less(t, bytes.Index(data, []byte("moov")), bytes.Index(data, []byte("mdat")), "the index comes first")
	assert.Equal(t, "h264,Constrained Baseline,yuv420p", probe(t, "v", "codec_name,profile,pix_fmt"))
}

func TestRecorderTakesFramesOfAnySize(t *testing.T) {
	workshop(t)
	for first, want := range map[image.Point]image.Point{
		{2, 2}: {16, 16}, {322, 182}: {322, 182}, {8192, 64}: {8192, 64}, {5120, 2880}: {3964, 2230},
	} {
		r := NewRecorder("out.mp4", time.Second, nil)
		assert.NoError(t, r.Write(NewFrame(first.X, first.Y)), first)
		assert.NoError(t, r.Write(portrait(t)), first)
		require.NoError(t, r.Close())
		frames := framesOf(t, "out.mp4")
		require.Len(t, frames, 2)
		assert.Equal(t, want, frames[1].Bounds().Size())
	}
}

func TestRecorderErrors(t *testing.T) {
	workshop(t)
	require.NoError(t, NewRecorder("out.mp4", time.Second, nil).Close())
	assert.NoFileExists(t, "out.mp4")

	r := NewRecorder("absent/out.mp4", time.Second, nil)
	assert.EqualError(t, r.Write(portrait(t)), "write absent/out.mp4: No such file or directory")
	assert.NoError(t, r.Close())
}
