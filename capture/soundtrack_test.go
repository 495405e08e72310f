package capture

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// beep is the ffmpeg input of two seconds of silence, with a tone from 1.0 to 1.2.
const beep = "-f lavfi -i aevalsrc='sin(2500*t)*between(t,1,1.2)/2':d=2 "

// lipSync, in seconds, is less than anybody notices.
const lipSync = 0.04

// hear returns when the recording's tones start and its sound ends, in seconds
// from its first picture.
func hear(t *testing.T) (tones []float64, end float64) {
	t.Helper()
	const rate = 8000
	require.Equal(t, "aac", probe(t, "a", "codec_name"))
	require.Equal(t, "0.000000", probe(t, "v", "start_time"))
	sound := ffmpeg(t, "-xerror -copyts -i out.mp4 -af aresample=8000:async=1:min_hard_comp=0.01:first_pts=0 -ac 1 -f s16le -")
	loud := -rate
	for i := range len(sound) / 2 {
		if int16(binary.LittleEndian.Uint16(sound[2*i:])) > 2000 {
			if i-loud > rate/10 {
				tones = append(tones, float64(i)/rate)
			}
			loud = i
		}
	}
	return tones, float64(len(sound)/2) / rate
}

func assertSound(t *testing.T, wantEnd, wantTone float64) {
	t.Helper()
	tones, end := hear(t)
	require.Len(t, tones, 1)
	assert.InDelta(t, wantTone, tones[0], lipSync/2)
	assert.InDelta(t, wantEnd, end, 2*lipSync)
}

func TestRecordingKeepsTheSound(t *testing.T) {
	for name, options := range map[string]string{
		"aac.mp4": "-c:a aac", "aac.ts": "-c:a aac", "aac.mkv": "-c:a aac", "latm.ts": "-c:a aac -mpegts_flags latm",
		"mp3.mkv": "-c:a libmp3lame", "mp3.mp4": "-c:a libmp3lame", "mp2.ts": "-c:a mp2",
		"pcm.avi": "-c:a pcm_s16le -ar 48000 -ac 2", "phone.mov": "-c:a pcm_mulaw -ar 8000", "studio.mkv": "-c:a pcm_s24le -ar 192000",
		"opus.mkv": "-c:a libopus", "wma.wmv": "-c:a wmav2", "surround.mkv": "-c:a ac3 -ac 6",
	} {
		t.Run(name, func(t *testing.T) {
			workshop(t)
			ffmpeg(t, pattern+beep+"-c:v mpeg4 "+options+" "+name)
			require.NoError(t, record(t, name, time.Hour))
			assertSound(t, 2, 1)
		})
	}
}

func TestSoundKeepsInStep(t *testing.T) {
	for name, c := range map[string]struct {
		inputs    string
		stop      time.Duration
		end, tone float64
	}{
		"starting late":  {pattern + "-itsoffset 0.5 " + beep, time.Hour, 2, 1.5},
		"starting early": {"-itsoffset 0.5 " + pattern + beep, time.Hour, 1.5, 0.5},
		"with a gap":     {pattern + beep + "-af aselect='not(between(t,0.2,0.9))'", time.Hour, 2, 1},
		"stopped":        {pattern + beep, 1500 * time.Millisecond, 1.5, 1},
	} {
		for _, codec := range []string{"aac", "pcm_s16le"} {
			t.Run(name+" "+codec, func(t *testing.T) {
				workshop(t)
				ffmpeg(t, c.inputs+" -c:v mpeg4 -fps_mode passthrough -c:a "+codec+" a.mkv")
				require.NoError(t, record(t, "a.mkv", c.stop))
				assertSound(t, c.end, c.tone)
			})
		}
	}
}

func TestSoundOfJoinedRecordings(t *testing.T) {
	for name, c := range map[string][2]string{
		"aac": {"aac", "aac"}, "mp2": {"mp2", "mp2"}, "changing format": {"aac", "aac -ar 48000 -ac 2"},
	} {
		t.Run(name, func(t *testing.T) {
			workshop(t)
			part := func(codec string) []byte {
				return ffmpeg(t, pattern+beep+"-c:v libopenh264 -c:a "+codec+" -f mpegts -")
			}
			write(t, "all.ts", part(c[0]), part(c[1]), part(c[1]), part(c[1]))
			require.NoError(t, record(t, "all.ts", 7500*time.Millisecond))
			tones, end := hear(t)
			require.Len(t, tones, 4)
			for joins, at := range tones { // each part's sound is a little longer than its picture
				assert.InDelta(t, 1+2*joins, at, float64(1+joins)*lipSync)
			}
			assert.InDelta(t, 7.5, end, 2*lipSync)
		})
	}
}

func TestConvertedSoundKeepsItsLastMoment(t *testing.T) {
	workshop(t)
	ffmpeg(t, pattern+"-f lavfi -i aevalsrc='sin(2500*t)*gt(t,0.99)/2':d=1 -c:v mpeg4 -c:a pcm_s16le a.mkv")
	require.NoError(t, record(t, "a.mkv", time.Hour))
	assertSound(t, 1, 0.99)
}

func TestVideoIsRecordedWithoutUsableSound(t *testing.T) {
	for name, c := range map[string]struct{ sound, from, to string }{
		"none":          {sound: ""},
		"unknown codec": {beep + "-c:a ac3", "A_AC3", "A_XYZ"},
		"wrong codec":   {beep + "-c:a ac3", "A_AC3", "A_DTS"},
		"no header":     {beep + "-c:a mp2", "A_MPEG/L2", "A_VORBIS\x00"},
		"not numbers":   {sound: "-f lavfi -i aevalsrc=0/0:d=2 -c:a pcm_f32le"},
		"many channels": {sound: "-f u8 -ar 8000 -ch_layout 19C -i portrait.jpg -c:a copy"},
	} {
		t.Run(name, func(t *testing.T) {
			workshop(t)
			ffmpeg(t, pattern+c.sound+" -c:v mpeg4 a.mkv")
			write(t, "a.mkv", bytes.Replace(read(t, "a.mkv"), []byte(c.from), []byte(c.to), 1))
			require.NoError(t, record(t, "a.mkv", time.Hour))
			assert.Len(t, framesOf(t, "out.mp4"), 20)
		})
	}
}
