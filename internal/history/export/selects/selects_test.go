package selects

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
)

func TestDropFrameSkipsLabelsButNoFrames(t *testing.T) {
	ntsc := clock{rate{30, true}, true}
	for frame, label := range map[int64]string{0: "00:00:00;00", 1799: "00:00:59;29", 1800: "00:01:00;02", 17982: "00:10:00;00", 107892: "01:00:00;00", 24 * 107892: "00:00:00;00"} {
		assert.Equal(t, label, ntsc.Label(frame))
	}
	assert.Equal(t, "00:01:00;04", clock{rate{60, true}, true}.Label(3600))

	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []clock{ntsc, {rate{60, true}, true}, {rate{30, true}, false}, {rate{24, true}, false}, {rate{25, false}, false}, {rate{120, false}, false}} {
		for range 2000 {
			frame := random.Int64N(23 * 3600 * c.Base)
			read, got, ok := parseTimecode(c.Label(frame), c.rate)
			require.True(t, ok)
			require.Equal(t, frame, got, c.Label(frame))
			require.Equal(t, c, read)
		}
	}
}

func TestAWaveringRateSettles(t *testing.T) {
	for perSecond, want := range map[float64]rate{29.97: {30, true}, 30.02: {30, false}, 29.9: {30, true}, 23.976: {24, true}, 24.98: {25, false}, 59.94: {60, true}, 0.2: {1, false}} {
		assert.Equal(t, want, nearestRate(perSecond), perSecond)
	}
}

const awkward = `Zoë <O'Brien> & "co"`

// shot has two appearances that overlap, and a later one that runs to the end.
func shot(path, timecode string, perSecond float64) File {
	return File{capture.Footage{Length: 20 * time.Second, Width: 1920, Height: 1080, Rate: perSecond, Timecode: timecode, Channels: 2}, path,
		[]Appearance{{"Ada", 12, 19.9}, {"Ada", 2, 4}, {awkward, 3, 6}}}
}

type readClip struct {
	URL        string
	In, Length float64
	Markers    []struct {
		Name string
		At   float64
	}
}

func readBack(t *testing.T, write func(io.Writer) error, adapter string, perSecond float64) (clips []readClip) {
	python := os.Getenv("FACELIVE_OTIO")
	if _, err := os.Stat(python); err != nil {
		t.Skip("FACELIVE_OTIO names no Python with OpenTimelineIO; make test installs one")
	}
	var text, complaint strings.Builder
	require.NoError(t, write(&text))
	reader := exec.Command(python, "testdata/read.py", adapter, fmt.Sprint(perSecond))
	reader.Stdin, reader.Stderr = strings.NewReader(text.String()), &complaint
	out, err := reader.Output()
	require.NoError(t, err, "%s\n%s", &complaint, &text)
	require.NoError(t, json.Unmarshal(out, &clips))
	return clips
}

func TestOpenTimelineIOReadsThemBack(t *testing.T) {
	const ntsc = 30000.0 / 1001
	for _, c := range []struct {
		timecode        string
		perSecond, zero float64
	}{{"", 25, 0}, {"10:00:00:05", 25, 36000.2}, {"01:00:55;00", ntsc, (107892 + 55*30) / ntsc}, {"01:00:00:00", 24000.0 / 1001, 3603.6}} {
		timeline := New(awkward, []File{shot("/films/a #1 & é.mov", c.timecode, c.perSecond), shot("/films/b.mov", "", c.perSecond)})
		for adapter, write := range map[string]func(io.Writer) error{"cmx_3600": timeline.EDL, "fcpx_xml": timeline.FCPXML, "fcp_xml": timeline.XMEML} {
			t.Run(adapter+" "+c.timecode, func(t *testing.T) {
				clips, slack := readBack(t, write, adapter, c.perSecond), 1.01/c.perSecond
				if adapter == "fcpx_xml" {
					slack *= 2 // this reader cuts NTSC rates down to whole numbers
				}
				require.Len(t, clips, 4)
				assert.Contains(t, []string{"file:///films/a%20%231%20&%20%C3%A9.mov", "/films/a #1 & é.mov"}, clips[0].URL)
				assert.InDelta(t, c.zero+1.5, clips[0].In, slack)
				assert.InDelta(t, 5+1/c.perSecond, clips[0].Length, slack)
				assert.InDelta(t, c.zero+20, clips[1].In+clips[1].Length, slack)
				assert.InDelta(t, 1.5, clips[2].In, slack)
				markers, zero := clips[0].Markers, c.zero
				if adapter == "cmx_3600" && timeline.Drop { // this reader passes over a drop-frame locator
					markers, zero = clips[2].Markers, 0
				}
				require.Len(t, markers, 2)
				assert.Equal(t, awkward, markers[1].Name)
				assert.InDelta(t, zero+3, markers[1].At, slack)
			})
		}
	}
}

func TestFilesOfSeveralRates(t *testing.T) {
	timeline := New("Ada", []File{shot("/a.mov", "", 25), shot("/b.mov", "02:00:00:00", 50)})
	err := timeline.EDL(io.Discard)
	require.ErrorIs(t, err, ErrSeveralRates)
	assert.ErrorContains(t, err, "a.mov has 25 frames a second and b.mov has 50")
	for adapter, write := range map[string]func(io.Writer) error{"fcpx_xml": timeline.FCPXML, "fcp_xml": timeline.XMEML} {
		clips := readBack(t, write, adapter, 25)
		require.Len(t, clips, 4, adapter)
		assert.InDelta(t, 7201.5, clips[2].In, 0.041, adapter)
		assert.InDelta(t, 5, clips[2].Length, 0.05, adapter)
	}
}

func TestAnEDLToTheFrame(t *testing.T) {
	late := File{capture.Footage{Lead: 850 * time.Millisecond, Rate: 29.97}, "/late.mp4", []Appearance{{"Bo", 0, 1}}}
	var text strings.Builder
	require.NoError(t, New("A\n002", []File{{capture.Footage{Length: time.Minute, Rate: 29.97, Timecode: "00:00:58;00", Channels: 1}, "/a\n.mov", []Appearance{{"A|B\r\nC", 2.002, 3.003}}}, late}).EDL(&text))
	assert.Equal(t, `TITLE: A 002
FCM: DROP FRAME

001  AX       B     C        00:00:59;15 00:01:01;18 01:00:00;00 01:00:02;01
 |C:ResolveColorBlue |M:A/B  C |D:61
* FROM CLIP NAME: a .mov
* FROM CLIP: /a .mov
* LOC: 00:01:00;02 BLUE    A|B  C
FCM: NON-DROP FRAME

002  AX       V     C        00:00:00:10 00:00:01:26 01:00:02;01 01:00:03;17
 |C:ResolveColorBlue |M:Bo |D:46
* FROM CLIP NAME: late.mp4
* FROM CLIP: /late.mp4
* LOC: 00:00:00:25 BLUE    Bo
`, strings.ReplaceAll(text.String(), "\r\n", "\n"))
}
