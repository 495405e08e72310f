package clips

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/cameras/ring"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/internal/testkit"
	"facelive/recognize"
)

var epoch = time.Now().Add(-time.Hour).Truncate(time.Second)

func run(t *testing.T, program, args string) string {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("this needs the program", program)
	}
	out, err := exec.Command(program, strings.Fields("-v error "+args)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// footage is 20 s whose top left corner's brightness tells the time. The lower half is a fine check pattern.
func footage(t *testing.T, codecs string) []capture.Unit {
	dir := t.TempDir()
	run(t, "ffmpeg", "-f lavfi -i color=s=160x96:r=20:d=20,geq=lum='if(lt(Y,48),20+T*10,40+160*mod(floor(X/4)+floor(Y/4),2))':cb=128:cr=128 "+
		"-f lavfi -i sine=r=8000:d=20 -g 20 "+codecs+" "+dir+"/in.mkv")
	web := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer web.Close()
	d, err := capture.OpenDemuxer(t.Context(), web.URL+"/in.mkv", capture.DemuxerOptions{Sound: true})
	require.NoError(t, err)
	defer d.Close()
	var units []capture.Unit
	for u, err := d.Read(); err == nil; u, err = d.Read() {
		units = append(units, u)
	}
	return units
}

// secondsOf reads the time in a frame of the footage, from the corner that its top left has been turned to.
func secondsOf(f *capture.Frame, quarters int) float64 {
	x, y := [4]int{8, f.Width - 8, f.Width - 8, 8}[quarters], [4]int{8, 8, f.Height - 8, f.Height - 8}[quarters]
	return (float64(f.Pix[y*f.Width+x]) - 20) / 10
}

type visit struct {
	from, to float64
	status   recognize.Status
}

// scene records footage in which some faces show, each in the middle of the pattern, and returns their sightings.
func scene(t *testing.T, o Options, quarters int, units []capture.Unit, visits ...visit) (ids []string) {
	o.Camera, o.Clock, o.MaxHeight, o.Log = "door", epoch.Add, 720, slog.Default()
	o.Purges = func() int64 { return 0 }
	r, packets := &Recorder{Options: o, until: -1}, ring.New()
	defer r.encoder.close()
	defer r.copier.sound.close()
	decoder := capture.NewDecoder(t.Context(), func() (capture.Unit, error) {
		if len(units) == 0 {
			return capture.Unit{}, io.EOF
		}
		defer func() { units = units[1:] }()
		packets.Put(units[0])
		return units[0], nil
	})
	defer decoder.Close()
	var pace pipeline.Pace
	for at, err := decoder.Next(); err == nil; at, err = decoder.Next() {
		if !pace.Take(at) {
			continue
		}
		f, err := decoder.Frame()
		require.NoError(t, err)
		f, err = f.Turned(quarters)
		require.NoError(t, err)
		l := Look{Frame: f, Quarters: quarters, Packets: packets}
		for i, v := range visits {
			if v.from <= at.Seconds() && at.Seconds() <= v.to {
				l.Faces = append(l.Faces, pipeline.Face{Track: i + 1, Visit: fmt.Sprint(i), Box: face.Box{X: 50, Y: 52, W: 60, H: 40}, Verdict: recognize.Verdict{Status: v.status}})
			}
		}
		r.take(l)
		r.save(at)
	}
	r.finish(true)
	require.Empty(t, r.Problem())
	clock := func(seconds float64) time.Time { return epoch.Add(time.Duration(seconds * float64(time.Second))) }
	for i, v := range visits {
		id, err := o.Store.SaveSighting(store.Sighting{
			Camera: "door", Visit: fmt.Sprint(i), Track: i + 1, Status: recognize.Unknown, Start: clock(v.from), End: clock(v.to), Best: clock(v.from + 0.5),
		}, store.Faces{Network: "n", Samples: []face.Sample{{Vector: face.Vector{1, 0}, Quality: 1}}})
		require.NoError(t, err)
		ids = append(ids, id)
	}
	return ids
}

// play returns a clip's file, and its frames as a player would show them.
func play(t *testing.T, c *Clip, original bool) (path string, frames []*capture.Frame) {
	file, err := c.File(t.Context(), original)
	require.NoError(t, err)
	data, err := io.ReadAll(file)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 1))
	for range 3 { // a range is the same whichever request asks for it
		again, err := c.File(t.Context(), original)
		require.NoError(t, err)
		from, part := random.IntN(len(data)-999), make([]byte, 999)
		_, errSeek := again.Seek(int64(from), io.SeekStart)
		_, errRead := io.ReadFull(again, part)
		require.NoError(t, errors.Join(errSeek, errRead))
		require.True(t, bytes.Equal(data[from:from+999], part))
	}
	path = testkit.File(t, t.TempDir(), "clip.mp4", data)
	video, err := capture.OpenFile(t.Context(), path)
	require.NoError(t, err)
	defer video.Close()
	assert.InDelta(t, c.Duration().Seconds(), video.Duration().Seconds(), 0.3)
	for _, err := video.Next(); err == nil; _, err = video.Next() {
		f, err := video.Frame()
		require.NoError(t, err)
		frames = append(frames, f)
	}
	assert.False(t, video.Damaged())
	return path, frames
}

func TestAClipRunsFromBeforeItsVisitToAfterIt(t *testing.T) {
	const h264, h265 = "-c:v libx264 -preset veryfast -bf 2 -sc_threshold 0", "-c:v libx265 -preset ultrafast -x265-params log-level=none:open-gop=0:pools=none"
	for name, c := range map[string]struct {
		codecs, want       string
		quarters           int
		silent, asRecorded bool
	}{
		"copied, with B-frames":  {codecs: h264 + " -c:a aac", want: "h264 aac"},
		"turned, and silent":     {codecs: h264 + " -c:a aac", want: "h264", quarters: 1, silent: true},
		"H.265 and G.711":        {codecs: h265 + " -c:a pcm_mulaw", want: "h264 aac", quarters: 3},
		"H.265 as it is":         {codecs: h265 + " -c:a pcm_alaw", want: "hevc aac", asRecorded: true},
		"encoded, for its codec": {codecs: "-c:v mjpeg -q:v 3 -c:a pcm_mulaw", want: "h264 aac", quarters: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testkit.Store(t, t.TempDir())
			ids := scene(t, Options{Store: s, Blur: overlay.BlurNone, Sound: !c.silent}, c.quarters, footage(t, c.codecs), visit{from: 8.3, to: 10.4})
			clip, err := Open(s, ids[0])
			require.NoError(t, err)
			path, frames := play(t, clip, c.asRecorded)
			assert.Equal(t, strings.Fields(c.want), strings.Fields(run(t, "ffprobe", "-show_entries stream=codec_name -of default=nw=1:nk=1 "+path)))
			assert.Empty(t, run(t, "ffmpeg", "-i "+path+" -f null -"))
			began := secondsOf(frames[0], c.quarters)
			assert.InDelta(t, 5, began, 0.6)
			assert.InDelta(t, 13.7, secondsOf(frames[len(frames)-1], c.quarters), 0.6)
			for _, f := range frames {
				require.InDelta(t, began+f.Time.Seconds(), secondsOf(f, c.quarters), 0.3)
			}

			best, err := clip.Frame(t.Context())
			require.NoError(t, err)
			assert.Equal(t, frames[0].Bounds(), best.Bounds())
			assert.InDelta(t, 8.8, secondsOf(best, c.quarters), 0.3)
			paths, err := clip.Paths()
			require.NoError(t, err)
			require.Len(t, paths, 1)
			assert.InDelta(t, 8.3-began, paths[0].Boxes[0][0], 0.3)
			assert.InDelta(t, 21, len(paths[0].Boxes), 1)
		})
	}
}

const quick = "-c:v libx264 -preset ultrafast -an"

func TestAStayKeepsItsClipWhenRecordingBeganAfterItsBestMoment(t *testing.T) {
	t.Parallel()
	s := testkit.Store(t, t.TempDir())
	const fiveSeconds = 100 // frames
	ids := scene(t, Options{Store: s, Blur: overlay.BlurNone}, 0, footage(t, quick)[fiveSeconds:], visit{from: 1, to: 10}, visit{from: 1, to: 3})
	require.Equal(t, []bool{true, false}, have(s, ids))
	clip, err := Open(s, ids[0])
	require.NoError(t, err)
	first, err := clip.Frame(t.Context())
	require.NoError(t, err)
	assert.InDelta(t, 5, secondsOf(first, 0), 0.3)
}

func TestBlurHidesAFaceFromBeforeItIsFound(t *testing.T) {
	t.Parallel()
	s := testkit.Store(t, t.TempDir())
	ids := scene(t, Options{Store: s, Blur: overlay.BlurStrangers}, 0, footage(t, quick), visit{5, 6, recognize.Unknown}, visit{9, 10, recognize.Known})
	clip, err := Open(s, ids[0])
	require.NoError(t, err)
	_, frames := play(t, clip, false)
	for _, f := range frames {
		at := secondsOf(f, 0)
		row := f.Pix[70*f.Width:]
		patterned := max(row[78], row[82])-min(row[78], row[82]) > 100
		if at > 3.8 && at < 5.8 {
			require.False(t, patterned, at)
		} else if at > 6.3 {
			require.True(t, patterned, "a named face is not hidden, at %v", at)
		}
	}
}

func files(t *testing.T, dir string) int {
	all, err := filepath.Glob(filepath.Join(dir, "clips", "*"))
	require.NoError(t, err)
	return len(all)
}

func have(s *store.Store, ids []string) (has []bool) {
	for _, id := range ids {
		_, err := Open(s, id)
		v, _ := s.Sighting(id)
		has = append(has, err == nil && v.HasClip)
	}
	return has
}

var threeVisits = []visit{{from: 1, to: 3}, {from: 2, to: 5}, {from: 16, to: 18}}

func TestVisitsShareVideoAndTakeItWithThem(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := testkit.Store(t, dir)
	ids := scene(t, Options{Store: s, Blur: overlay.BlurNone}, 0, footage(t, quick), threeVisits...)
	require.NoError(t, s.TidyClips(time.Now(), 1e9))
	assert.Equal(t, 8, files(t, dir), "0 to 8 s and 13 to 20 s, once each")
	held, err := s.Holdings("", ids[:1])
	require.NoError(t, err)
	assert.Equal(t, 2, held.Clips)

	require.NoError(t, s.DeleteSighting(ids[0]))
	assert.Equal(t, []bool{false, false, true}, have(s, ids))
	require.NoError(t, s.TidyClips(time.Now(), 1e9))
	assert.Equal(t, 4, files(t, dir))
	require.NoError(t, s.ExpireSightings(time.Now(), time.Now()))
	assert.Zero(t, files(t, dir))
}

func TestTheOldestClipsMakeRoomAndABackupCanHoldTheRest(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := testkit.Store(t, dir)
	ids := scene(t, Options{Store: s, Blur: overlay.BlurNone}, 0, footage(t, quick), threeVisits...)
	size, err := s.ClipBytes()
	require.NoError(t, err)
	require.NoError(t, errors.Join(s.TidyClips(time.Now(), size*2/3), s.TidyClips(time.Now(), size*2/3)))
	assert.Equal(t, []bool{false, false, true}, have(s, ids))
	assert.Equal(t, 4, files(t, dir))

	restored, backup := t.TempDir(), filepath.Join(t.TempDir(), "backup")
	for _, with := range []bool{true, false} {
		require.NoError(t, errors.Join(s.Backup(t.Context(), backup, with), store.Restore(restored, backup, true)))
		again := testkit.Store(t, restored)
		assert.Equal(t, []bool{false, false, with}, have(again, ids))
		assert.Equal(t, with, files(t, restored) > 0)
		if clip, err := Open(again, ids[2]); err == nil {
			play(t, clip, false)
		}
		require.NoError(t, again.Close())
	}
}

func TestAFolderThatTakesNoFileStopsOnlyClips(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := testkit.Store(t, dir)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "clips"), 0o700))
	require.NoError(t, os.Symlink("/dev/full", filepath.Join(dir, "clips", "1.mp4")))
	require.Error(t, s.AddSegment("door", store.Segment{Began: epoch, Ended: epoch.Add(time.Second), Marks: []byte("[]")}, []byte("video"), 0))
	assert.Zero(t, files(t, dir))
	ids := scene(t, Options{Store: s, Blur: overlay.BlurNone}, 0, footage(t, quick), threeVisits[0])
	require.NoError(t, s.TidyClips(time.Now(), 1e9))
	assert.Equal(t, []bool{true}, have(s, ids))
}
