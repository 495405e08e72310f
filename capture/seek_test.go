package capture

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSkippingReachesTheFrameThatPlayingDoes(t *testing.T) {
	workshop(t)
	run(t, "ffmpeg", "-f lavfi -i testsrc=s=96x64:r=10:d=8 -f lavfi -i sine=d=9 -pix_fmt yuv420p -g 15 -bf 2 plain.mp4")
	for _, name := range []string{"late.mp4", "late.mkv", "late.ts"} {
		run(t, "ffmpeg", "-itsoffset 0.85 -i plain.mp4 -i plain.mp4 -map 0:v -map 1:a -c copy -output_ts_offset 10 "+name)
	}
	write(t, "joined.ts", read(t, "late.ts"), read(t, "late.ts"))
	for name, times := range map[string][]time.Duration{"late.mp4": {3550, 7450}, "late.mkv": {3550, 7450}, "late.ts": {3550, 7450}, "joined.ts": {3550, 12550}} {
		played, err := OpenFile(t.Context(), name)
		require.NoError(t, err)
		defer played.Close()
		skipped, err := OpenFile(t.Context(), name)
		require.NoError(t, err)
		defer skipped.Close()
		for _, at := range times {
			var want time.Duration
			for want < at*time.Millisecond {
				want, err = played.Next()
				require.NoError(t, err)
			}
			got, err := skipped.SkipTo(at * time.Millisecond)
			require.NoError(t, err)
			assert.InDelta(t, want.Seconds(), got.Seconds(), 0.005, name)
			a, _ := played.Frame()
			b, _ := skipped.Frame()
			assert.Equal(t, a.Pix, b.Pix, name)
		}
	}
}
