package capture

import (
	"fmt"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const firstAsShown = " -frames:v 1 -vf scale=out_range=tv -pix_fmt yuv420p -f rawvideo -"

func TestOrientationAgreesWithFFmpeg(t *testing.T) {
	workshop(t)
	ffmpeg(t, "-i portrait.jpg -c:v mpeg4 -pix_fmt yuv420p plain.mp4")
	seen := map[string]bool{}
	for _, degrees := range []int{0, 90, 180, 270} {
		for _, flip := range []string{"", "-display_hflip", "-display_vflip"} {
			ffmpeg(t, fmt.Sprintf("-display_rotation %d %s -i plain.mp4 -c copy turned.mp4", degrees, flip))
			f := framesOf(t, "turned.mp4")[0]
			assert.Less(t, difference(t, ffmpeg(t, "-i turned.mp4"+firstAsShown), f.Pix), 0.5, "%d %s", degrees, flip)
			assert.Equal(t, degrees%180 != 0, f.Width > f.Height)
			seen[string(f.Pix)] = true
		}
	}
	assert.Len(t, seen, 8)
}

func TestPixelFormatsComeOutInVideoRange(t *testing.T) {
	workshop(t)
	for name, options := range map[string]string{
		"full.avi":   "-c:v mjpeg -q:v 1 -pix_fmt yuvj420p",
		"webcam.avi": "-c:v mjpeg -q:v 1 -pix_fmt yuvj422p",
		"tagged.mkv": "-c:v ffv1 -vf scale=out_range=pc -pix_fmt yuv420p -color_range pc",
		"deep.mkv":   "-c:v ffv1 -vf scale=out_range=tv -pix_fmt yuv444p10le",
		"rgb.mov":    "-c:v png",
	} {
		ffmpeg(t, "-i portrait.jpg "+options+" "+name)
		assert.Less(t, difference(t, portrait(t).Pix, framesOf(t, name)[0].Pix), 2.0, name)
	}
}

func TestFramesHaveSquarePixelsAndEvenSides(t *testing.T) {
	workshop(t)
	for name, options := range map[string]string{
		"narrow.mp4": "-c:v mpeg4 -q:v 1 -vf scale=160:400,setsar=2",
		"wide.ts":    "-c:v mpeg4 -q:v 1 -vf scale=640:400,setsar=1/2",
		"odd.mkv":    "-c:v ffv1 -vf format=yuv444p,pad=321:401",
	} {
		ffmpeg(t, "-i portrait.jpg "+options+" "+name)
		f := framesOf(t, name)[0]
		require.Equal(t, image.Pt(320, 400), f.Bounds().Size(), name)
		assert.Less(t, difference(t, portrait(t).Pix, f.Pix), 4.0, name)
	}
	ffmpeg(t, "-display_rotation 90 -i narrow.mp4 -c copy turned.mp4")
	assert.Equal(t, image.Pt(400, 320), framesOf(t, "turned.mp4")[0].Bounds().Size())
}

func TestSizeChangesMidStream(t *testing.T) {
	workshop(t)
	ffmpeg(t, pattern+"-c:v libopenh264 a.ts")
	ffmpeg(t, pattern+"-c:v libopenh264 -s 128x96 b.ts")
	write(t, "both.ts", read(t, "a.ts"), read(t, "b.ts"))
	frames, _, err := play(t, "both.ts")
	require.NoError(t, err)
	require.Len(t, frames, 40)
	assert.Equal(t, framesOf(t, "a.ts")[19].Pix, frames[19].Pix)
	assert.Equal(t, framesOf(t, "b.ts")[0].Pix, frames[20].Pix)
	assert.InDelta(t, 3.9, frames[39].Time.Seconds(), 1e-6)
}
