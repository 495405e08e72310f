package capture

// #include "libav.h"
import "C"

import (
	"bytes"
	"strings"
	"time"
	"unsafe"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/mpeg4audio"
)

// feed is the stream that was chosen, of a container's.
type feed struct {
	from   *C.AVStream
	stream *Stream
}

// follow reports whether the packet brings a new description.
func (f *feed) follow(from *C.AVStream, packet *C.AVPacket) bool {
	var size C.size_t
	p, config := from.codecpar, C.av_packet_get_side_data(packet, C.AV_PKT_DATA_NEW_EXTRADATA, &size)
	codec := C.GoString(C.avcodec_get_name(p.codec_id))
	if f.stream != nil && f.stream.Codec == codec && config == nil {
		return false
	}
	if config == nil {
		config, size = p.extradata, C.size_t(p.extradata_size)
	}
	f.from, f.stream = from, &Stream{
		Codec: codec, Config: C.GoBytes(unsafe.Pointer(config), C.int(size)), Width: int(p.width), Height: int(p.height),
		SampleRate: int(p.sample_rate), Channels: int(p.ch_layout.nb_channels),
		turn: orientationOf(p), aspect: [2]int{int(from.sample_aspect_ratio.num), int(from.sample_aspect_ratio.den)},
		tag: uint32(p.codec_tag), depth: int(p.bits_per_coded_sample),
	}
	return true
}

func (d *Demuxer) takeVideo(from *C.AVStream, packet *C.AVPacket) {
	data := unsafe.Slice((*byte)(packet.data), packet.size)
	fresh := d.video.follow(from, packet)
	if s := d.video.stream; fresh {
		d.nals = nil
		if s.Codec == "h264" || s.Codec == "hevc" {
			d.nals = &annexB{hevc: s.Codec == "hevc"}
			d.nals.configure(s.Config)
		}
	}
	u := Unit{Key: packet.flags&C.AV_PKT_FLAG_KEY != 0, Arrived: time.Now()}
	// Where the format has no stamps, libav makes some up from 25 frames a second.
	stamped := packet.pts != noTime && d.in.format.iformat.flags&C.AVFMT_NOTIMESTAMPS == 0 && !strings.HasSuffix(d.format, "jpeg")
	var pts, reordering time.Duration
	if stamped {
		pts = toDuration(packet.pts, from.time_base)
	}
	// RTP and Matroska carry no decoding times, and libav guesses them wrong unless it has probed.
	guessed := d.format == "rtsp" || strings.HasPrefix(d.format, "matroska")
	if stamped && packet.dts != noTime && !guessed {
		reordering = max(pts-toDuration(packet.dts, from.time_base), 0)
		if reordering > stallLimit { // a damaged stamp
			pts, reordering = pts-reordering, 0
		}
	}
	if d.nals != nil {
		nals := d.nals.split(data)
		if d.nals.remember(nals) || fresh {
			d.video.stream = d.nals.described(d.video.stream)
		}
		if u.Key {
			nals = d.nals.complete(nals)
		}
		if u.Data = joinNALs(nals); guessed {
			reordering = d.nals.reordering(nals, u.Key, pts)
			stamped = stamped || !d.timeline.started // RTP's stamps start at zero, and libav loses the first
		}
	} else {
		u.Data = bytes.Clone(data)
	}
	if s := *d.video.stream; s.Codec == "mjpeg" {
		u.Key = true
		if width, height := pictureSize(data); width > 0 && (width != s.Width || height != s.Height) {
			s.Width, s.Height = width, height
			d.video.stream = &s
		}
	}
	u.Stream = d.video.stream
	d.addFrame(u, pts-reordering, stamped, reordering)
}

func (d *Demuxer) addFrame(u Unit, stamp time.Duration, stamped bool, reordering time.Duration) {
	if d.began.IsZero() {
		d.began = u.Arrived
	}
	u.DTS = d.timeline.tick(stamp, stamped, u.Arrived.Sub(d.began))
	if u.PTS = u.DTS; stamped {
		u.PTS = max(stamp+d.timeline.shift+reordering, 0)
	}
	d.queue = append(d.queue, u)
}

func (d *Demuxer) takeSound(from *C.AVStream, packet *C.AVPacket) {
	if d.audio.follow(from, packet) && d.audio.stream.Codec == "aac" {
		describeAAC(d.audio.stream)
	}
	data := C.GoBytes(unsafe.Pointer(packet.data), packet.size)
	var framed mpeg4audio.ADTSPackets // MPEG-TS describes its sound before each piece, and not in its header
	if d.format == "mpegts" && d.audio.stream.Codec == "aac" && framed.Unmarshal(data) == nil && len(framed) > 0 {
		profile, rate, channels := data[2]>>6+1, data[2]>>2&15, data[2]&1<<2|data[3]>>6
		if config := []byte{profile<<3 | rate>>1, rate<<7 | channels<<3}; !bytes.Equal(config, d.audio.stream.Config) {
			d.audio.stream = &Stream{Codec: "aac", Config: config}
			describeAAC(d.audio.stream)
		}
		data = framed[0].AU
	}
	if !d.audio.stream.IsSound() || packet.pts == noTime {
		return
	}
	// Sound is on the video's clock. What is far from it belongs to the other side of a jump in the stamps.
	at := toDuration(packet.pts, from.time_base) + d.timeline.shift
	if at >= d.heard && (at-d.timeline.now).Abs() < stallLimit {
		d.heard = at + 1
		d.queue = append(d.queue, Unit{Stream: d.audio.stream, Data: data, PTS: at, DTS: at, Arrived: time.Now()})
	}
}

// describeAAC goes by the codec's own configuration, since FLV calls all AAC 44.1 kHz stereo.
func describeAAC(s *Stream) {
	var config mpeg4audio.AudioSpecificConfig
	if config.Unmarshal(s.Config) == nil && config.ChannelConfig >= 1 && config.ChannelConfig <= 6 {
		s.SampleRate, s.Channels = config.SampleRate, int(config.ChannelConfig)
	}
}
