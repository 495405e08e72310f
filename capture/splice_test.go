package capture

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplicedClipsKeepTheirSoundInStep(t *testing.T) {
	const long = "-f lavfi -i testsrc2=s=64x48:r=10:d=20 -f lavfi -i aevalsrc='sin(2500*t)*lt(mod(t,8),0.2)/2':d=20 "
	for _, name := range []string{"aac.mp4", "aac.ts", "aac.mkv"} {
		t.Run(name, func(t *testing.T) {
			workshop(t)
			ffmpeg(t, long+"-c:v mpeg4 -c:a aac "+name)
			ffmpeg(t, pattern+"-c:v mpeg4 mute.mp4")
			loud, err := OpenFile(t.Context(), name)
			require.NoError(t, err)
			defer loud.Close()
			mute, err := OpenFile(t.Context(), "mute.mp4")
			require.NoError(t, err)
			defer mute.Close()

			r := NewRecorder("out.mp4", loud.Interval(), nil)
			for i, clip := range []struct {
				*Video
				from time.Duration
			}{{mute, 0}, {loud, 7500 * time.Millisecond}, {loud, 15700 * time.Millisecond}} {
				at, err := clip.SkipTo(clip.from)
				require.NoError(t, err)
				require.InDelta(t, clip.from, at, float64(time.Millisecond))
				r.Splice(clip.Video, at, time.Duration(i)*time.Second)
				for range 10 {
					f, err := clip.Frame()
					require.NoError(t, err)
					f.Time += time.Duration(i)*time.Second - at
					require.NoError(t, r.Write(f))
					_, err = clip.Next()
					require.NoError(t, err)
				}
			}
			require.NoError(t, r.Close())
			tones, end := hear(t)
			assert.InDeltaSlice(t, []float64{1.5, 2.3}, tones, lipSync)
			assert.InDelta(t, 3, end, 2*lipSync)
		})
	}
}

func TestWhenAFileWasRecorded(t *testing.T) {
	workshop(t)
	ffmpeg(t, pattern+"-c:v mpeg4 -metadata creation_time=2024-05-06T07:08:09Z dated.mp4")
	ffmpeg(t, pattern+"-c:v mpeg4 undated.mp4")
	for name, want := range map[string]time.Time{"dated.mp4": time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC), "undated.mp4": {}} {
		v, err := OpenFile(t.Context(), name)
		require.NoError(t, err)
		got, known := v.Recorded()
		v.Close()
		assert.Equal(t, want, got)
		assert.Equal(t, !want.IsZero(), known)
	}
}
