package rtsptest

import (
	"bytes"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gortsplib/v5/pkg/format"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/pmp4"
	"github.com/pion/rtp"
	"github.com/stretchr/testify/require"
)

// clip is the video of an MP4 file, held in memory.
type clip struct {
	format format.Format
	frames []frame
}

type frame struct {
	units    [][]byte
	duration time.Duration
	offset   time.Duration // from decoding to showing
}

func load(t testing.TB, path string) *clip {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var file pmp4.Presentation
	require.NoError(t, file.Unmarshal(bytes.NewReader(data)))
	video := slices.IndexFunc(file.Tracks, func(t *pmp4.Track) bool { return t.Codec.IsVideo() })
	require.GreaterOrEqual(t, video, 0, "%s has no video", path)
	track, c := file.Tracks[video], &clip{}

	var parameters [][]byte
	switch codec := track.Codec.(type) {
	case *codecs.H264:
		c.format = &format.H264{PayloadTyp: 96, PacketizationMode: 1, SPS: codec.SPS, PPS: codec.PPS}
		parameters = [][]byte{codec.SPS, codec.PPS}
	case *codecs.H265:
		c.format = &format.H265{PayloadTyp: 96, VPS: codec.VPS, SPS: codec.SPS, PPS: codec.PPS}
		parameters = [][]byte{codec.VPS, codec.SPS, codec.PPS}
	default:
		t.Fatalf("%s is neither H.264 nor H.265", path)
	}
	for _, sample := range track.Samples {
		payload, err := sample.GetPayload()
		require.NoError(t, err)
		var units h264.AVCC // H.265 is framed alike
		require.NoError(t, units.Unmarshal(payload))
		if !sample.IsNonSyncSample {
			units = slices.Concat(parameters, units)
		}
		scale := time.Duration(track.TimeScale)
		c.frames = append(c.frames, frame{units, time.Duration(sample.Duration) * time.Second / scale, time.Duration(sample.PTSOffset) * time.Second / scale})
	}
	return c
}

type packer interface {
	Encode(units [][]byte) ([]*rtp.Packet, error)
}

func (c *clip) newPacker() (packer, error) {
	if f, ok := c.format.(*format.H265); ok {
		return f.CreateEncoder()
	}
	return c.format.(*format.H264).CreateEncoder()
}
