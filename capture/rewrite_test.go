package capture

import (
	"errors"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// whitened is off centre, so that it shows any wrong turn or flip.
var whitened = image.Rect(4, 8, 24, 20)

func rewrite(t *testing.T, from, to string) ([]string, error) {
	v, err := OpenFile(t.Context(), from)
	require.NoError(t, err)
	defer v.Close()
	return v.Rewrite(to, func(f *Frame) []image.Rectangle {
		fill(f.Pix[:f.Width*f.Height], 235) // what is not returned must not be taken
		return []image.Rectangle{whitened}
	})
}

func ffprobe(t *testing.T, arguments string) string {
	return string(run(t, "ffprobe", "-of compact "+arguments))
}

// assertRewritten checks every frame as a player shows it.
func assertRewritten(t *testing.T, from, to string) {
	before, _, err := play(t, from)
	require.NoError(t, err)
	after := framesOf(t, to)
	require.Len(t, after, len(before))
	for i, f := range before {
		for y := whitened.Min.Y; y < whitened.Max.Y; y++ {
			fill(f.Pix[y*f.Width:][whitened.Min.X:whitened.Max.X], 235)
		}
		require.Equal(t, f.Bounds(), after[i].Bounds())
		assert.InDelta(t, f.Time.Seconds(), after[i].Time.Seconds(), 0.001)
		require.Less(t, difference(t, f.Pix, after[i].Pix), 4.0, "frame %d", i)
	}
}

func TestRewriteKeepsThePictureAndItsTimes(t *testing.T) {
	workshop(t)
	const tags = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc -vf setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc "
	ffmpeg(t, pattern+"-c:v mpeg4 -q:v 2 plain.mp4")
	for name, arguments := range map[string]string{
		"variable.mp4": pattern + `-vf select='lt(n,5)+not(mod(n,3))' -fps_mode vfr -c:v mpeg4 -bf 2`,
		"late.mp4":     "-i plain.mp4 -c copy -output_ts_offset 10.066",
		"90.mov":       "-display_rotation 90 -i plain.mp4 -c copy",
		"180.mp4":      "-display_rotation 180 -i plain.mp4 -c copy",
		"270.mkv":      "-display_rotation 270 -i plain.mp4 -c copy",
		"mirrored.mp4": "-display_rotation 90 -display_hflip -i plain.mp4 -c copy",
		"squeezed.mp4": pattern + "-vf setsar=2 -c:v mpeg4",
		"tagged.mkv":   pattern + tags + "-c:v ffv1",
		"full.mkv":     pattern + "-vf scale=out_range=pc -color_range pc -c:v ffv1",
		"deep.mkv":     pattern + tags + "-pix_fmt yuv420p10le -c:v ffv1",
	} {
		t.Run(name, func(t *testing.T) {
			ffmpeg(t, arguments+" "+name)
			notes, err := rewrite(t, name, "new-"+name)
			require.NoError(t, err)
			assertRewritten(t, name, "new-"+name)
			entries := "stream=width,height,sample_aspect_ratio,color_space,color_transfer,color_primaries:stream_side_data=displaymatrix:frame=pts_time"
			shown := func(file string) string {
				return strings.NewReplacer("|side_datum/h_26_45__user_data_unregistered_sei_message:", "", "\n", "").Replace(ffprobe(t, "-show_entries "+entries+" "+file))
			}
			assert.Equal(t, shown(name), shown("new-"+name))
			format := ffprobe(t, "-show_entries stream=pix_fmt,color_range new-"+name)
			assert.Equal(t, name == "full.mkv", strings.Contains(format, "color_range=pc"))
			assert.Equal(t, name == "deep.mkv", strings.Contains(format, "p10le") || len(notes) > 0, notes)
		})
	}
}

func TestRewriteCopiesAllSoundAndTheTimecodeAndNothingElse(t *testing.T) {
	workshop(t)
	write(t, "gps.srt", []byte("1\n00:00:00,000 --> 00:00:01,000\nGPS 48.8577\n"))
	ffmpeg(t, pattern+"-frames:v 1 cover.jpg")
	ffmpeg(t, "-itsoffset 0.5 "+pattern+"-f lavfi -i sine=d=3 -f lavfi -i sine=880:d=1 -i gps.srt -i cover.jpg -map 0 -map 1 -map 2 -map 3 -map 4 "+
		"-fps_mode passthrough -c:v:0 mpeg4 -c:v:1 copy -disposition:v:1 attached_pic -c:a:0 aac -c:a:1 alac -c:s mov_text -metadata:s:a:1 language=fra -timecode 01:02:03:04 "+
		"-metadata location=+48.8577+002.2950/ -metadata comment=48.8577 -metadata creation_time=2026-03-04T05:06:07Z a.mp4")
	require.Contains(t, ffprobe(t, "-show_format -show_streams a.mp4"), "attached_pic=1")
	for _, to := range []string{"b.mp4", "b.mov"} {
		notes, err := rewrite(t, "a.mp4", to)
		require.NoError(t, err)
		assert.Len(t, notes, 2)
		for _, entries := range []string{
			"-select_streams a:0 -show_data_hash md5 -show_entries packet=pts_time,data_hash:stream=codec_name",
			"-select_streams a:1 -show_data_hash md5 -show_entries packet=pts_time,data_hash:stream_tags=language",
			"-select_streams v:0 -show_entries packet=pts_time:stream_tags=timecode:format_tags=creation_time",
		} {
			assert.Equal(t, ffprobe(t, entries+" a.mp4"), ffprobe(t, entries+" "+to), to)
		}
		all := ffprobe(t, "-show_format -show_streams "+to)
		assert.Contains(t, all, "timecode=01:02:03:")
		assert.Contains(t, all, "nb_streams=4")
		assert.NotRegexp(t, "location=\\+|48\\.8577|attached_pic=1", all)
		assert.NotContains(t, string(read(t, to)), "48.8577")
	}
}

func TestRewriteBeginsABroadcastAtZero(t *testing.T) {
	workshop(t)
	ffmpeg(t, pattern+"-f lavfi -i sine=d=2 -c:v mpeg2video -q:v 2 -c:a aac -output_ts_offset 5000 a.ts")
	write(t, "twice.ts", read(t, "a.ts"), read(t, "a.ts"))
	_, err := rewrite(t, "twice.ts", "b.mp4")
	require.NoError(t, err)
	assertRewritten(t, "twice.ts", "b.mp4")
	assert.Regexp(t, `start_time=0\.0.*duration=4\.0.*\n.*start_time=0\.0.*duration=4\.[01]`, ffprobe(t, "-show_entries stream=start_time,duration b.mp4"))
}

func TestRewriteRefusesToLoseTheSound(t *testing.T) {
	workshop(t)
	ffmpeg(t, pattern+"-f lavfi -i sine=d=2 a.wmv")
	_, err := rewrite(t, "a.wmv", "b.mp4")
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	_, err = rewrite(t, "a.wmv", "b.mkv")
	require.NoError(t, err)
	assert.Contains(t, ffprobe(t, "-show_streams b.mkv"), "codec_name=wmav2")
}

func TestRewriteReportsAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("there is no /dev/full")
	}
	workshop(t)
	ffmpeg(t, pattern+"a.avi")
	for _, to := range []string{"b.mp4", "b.mkv"} {
		require.NoError(t, os.Symlink("/dev/full", to))
		_, err := rewrite(t, "a.avi", to)
		assert.Regexp(t, "^[Nn]o space left on device$", err)
	}
}
