package stream

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pion/ice/v2"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v3"
)

// Network says where WebRTC media is exchanged.
type Network struct {
	// IP is the address to listen on. Nil means all.
	IP net.IP
	// Port is the one UDP port that all peers share.
	Port int
	// Public is an address that a router or a container host forwards that port from.
	Public net.IP
}

// BadOffer is a fault in what a peer sent.
type BadOffer struct{ error }

// Peers holds all WebRTC connections. It is safe for concurrent use.
type Peers struct {
	network  Network
	mux      ice.UDPMux
	settings webrtc.SettingEngine

	mutex    sync.Mutex
	sessions map[string]*session
}

type session struct {
	id         string
	sendsTo    string // the camera of a WHIP sender; empty for a viewer
	connection *webrtc.PeerConnection
	connected  chan struct{}
	ended      context.Context
	end        context.CancelFunc
}

const socketBuffer = 1 << 20

// Listen opens the UDP port.
func Listen(network Network) (*Peers, error) {
	quiet := logging.NewDefaultLoggerFactory()
	quiet.Writer = io.Discard
	family, kind := ice.NetworkTypeUDP4, webrtc.NetworkTypeUDP4
	if network.IP != nil && network.IP.To4() == nil {
		family, kind = ice.NetworkTypeUDP6, webrtc.NetworkTypeUDP6
	}
	mux, err := ice.NewMultiUDPMuxFromPort(network.Port,
		ice.UDPMuxFromPortWithLoopback(), ice.UDPMuxFromPortWithNetworks(family), ice.UDPMuxFromPortWithLogger(quiet.NewLogger("ice")),
		ice.UDPMuxFromPortWithReadBufferSize(socketBuffer), ice.UDPMuxFromPortWithWriteBufferSize(socketBuffer),
		ice.UDPMuxFromPortWithIPFilter(func(ip net.IP) bool { return network.IP == nil || ip.Equal(network.IP) }))
	if err != nil {
		return nil, fmt.Errorf("open UDP port %d for WebRTC: %w", network.Port, err)
	}
	p := &Peers{network: network, mux: mux, sessions: map[string]*session{}}
	p.settings.LoggerFactory = quiet
	p.settings.SetICEUDPMux(mux)
	p.settings.SetNetworkTypes([]webrtc.NetworkType{kind})
	p.settings.SetIncludeLoopbackCandidate(true)
	// A lite agent only answers, so an offer cannot make this machine probe other hosts.
	p.settings.SetLite(true)
	p.settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	p.settings.SetICETimeouts(6*time.Second, 6*time.Second, 2*time.Second)
	return p, nil
}

// connectTimeout is how long a peer has to connect after its offer.
const connectTimeout = 15 * time.Second

// open starts a session, which closes itself if its peer does not connect in time, or drops, or ctx ends.
func (p *Peers) open(ctx context.Context, codecs *webrtc.MediaEngine, offer, sendsTo string) (*session, error) {
	interceptors := &interceptor.Registry{}
	if err := webrtc.RegisterDefaultInterceptors(codecs, interceptors); err != nil {
		return nil, err
	}
	settings, closePorts := p.settingsFor(offer)
	api := webrtc.NewAPI(webrtc.WithMediaEngine(codecs), webrtc.WithInterceptorRegistry(interceptors), webrtc.WithSettingEngine(settings))
	connection, err := api.NewPeerConnection(webrtc.Configuration{})
	if err != nil {
		closePorts()
		return nil, err
	}
	s := &session{id: rand.Text(), sendsTo: sendsTo, connection: connection, connected: make(chan struct{})}
	s.ended, s.end = context.WithCancel(ctx)
	deadline := time.AfterFunc(connectTimeout, s.end)
	markConnected := sync.OnceFunc(func() {
		deadline.Stop()
		close(s.connected)
	})
	connection.OnConnectionStateChange(func(state webrtc.PeerConnectionState) {
		switch state {
		case webrtc.PeerConnectionStateConnected:
			markConnected()
		case webrtc.PeerConnectionStateFailed, webrtc.PeerConnectionStateClosed:
			s.end()
		}
	})
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.sessions[s.id] = s
	context.AfterFunc(s.ended, func() {
		deadline.Stop()
		connection.Close()
		closePorts()
		p.mutex.Lock()
		defer p.mutex.Unlock()
		delete(p.sessions, s.id)
	})
	return s, nil
}

// settingsFor gives a peer that cannot reach a loopback port some ports of its own, which no other machine can use either.
func (p *Peers) settingsFor(offer string) (settings webrtc.SettingEngine, closePorts func()) {
	settings = p.settings
	if !p.network.IP.IsLoopback() || !shunsLoopback(offer) {
		return settings, func() {}
	}
	mux := listenLocally(ownAddresses(), settings.LoggerFactory.NewLogger("ice"))
	settings.SetICEUDPMux(mux)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4})
	return settings, func() { mux.Close() }
}

// answer completes the exchange, with all candidates, or else ends the session.
func (p *Peers) answer(s *session, offer string) (sdp string, err error) {
	defer func() {
		if err != nil {
			s.end()
		}
	}()
	c := s.connection
	if err := c.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer}); err != nil {
		return "", BadOffer{fmt.Errorf("the offer is not usable SDP: %w", err)}
	}
	if err := checkDirection(offer, s.sendsTo != ""); err != nil {
		return "", BadOffer{err}
	}
	gathered := webrtc.GatheringCompletePromise(c)
	answer, err := c.CreateAnswer(nil)
	if err == nil {
		err = c.SetLocalDescription(answer)
	}
	if err != nil || !strings.Contains(answer.SDP, "H264/90000") && !strings.Contains(answer.SDP, "VP8/90000") {
		return "", BadOffer{errors.New("the offer has no H.264 video")}
	}
	select {
	case <-gathered:
	case <-time.After(3 * time.Second):
		return "", errors.New("no network address is available for WebRTC")
	}
	return p.withPublicAddress(c.LocalDescription().SDP), nil
}

// checkDirection refuses a player at the WHIP address, which would disconnect the real
// sender, and a sender at the WHEP address, whose video would never be read.
func checkDirection(offer string, sender bool) error {
	wrong, advice := "sendonly", "the offer receives no video; send to /whip/CAMERA"
	if sender {
		wrong, advice = "recvonly", "the offer sends no video; watch at /whep/CAMERA"
	}
	parsed, err := (&webrtc.SessionDescription{SDP: offer}).Unmarshal()
	if err != nil {
		return err
	}
	for _, media := range parsed.MediaDescriptions {
		if _, is := media.Attribute(wrong); media.MediaName.Media == "video" && !is {
			return nil
		}
	}
	return errors.New(advice)
}

// withPublicAddress adds the public address as an ICE candidate. pion's own setting would replace the local
// ones, and so cut off viewers on the same network.
func (p *Peers) withPublicAddress(sdp string) string {
	if p.network.Public == nil {
		return sdp
	}
	const last = "a=end-of-candidates"
	return strings.ReplaceAll(sdp, last, fmt.Sprintf("a=candidate:1 1 udp 1694498815 %s %d typ host\r\n%s", p.network.Public, p.network.Port, last))
}

// End closes a session, and reports whether there was one.
func (p *Peers) End(id string) bool {
	return p.endWhere(func(s *session) bool { return s.id == id })
}

// EndSender closes the session that sends to a camera, if there is one.
func (p *Peers) EndSender(camera string) {
	p.endWhere(func(s *session) bool { return s.sendsTo == camera })
}

func (p *Peers) endWhere(match func(*session) bool) (endedAny bool) {
	for _, s := range p.all() {
		if match(s) && s.ended.Err() == nil {
			s.end()
			endedAny = true
		}
	}
	return endedAny
}

func (p *Peers) all() []*session {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Collect(maps.Values(p.sessions))
}

// Close ends every session and frees the port.
func (p *Peers) Close() {
	for _, s := range p.all() {
		s.connection.Close() // while the port is open, so that the peer is told
		s.end()
	}
	p.mux.Close()
}

func registerCodecs(codecs *webrtc.MediaEngine, kind webrtc.RTPCodecType, first webrtc.PayloadType, list ...webrtc.RTPCodecCapability) error {
	for i, c := range list {
		if err := codecs.RegisterCodec(webrtc.RTPCodecParameters{RTPCodecCapability: c, PayloadType: first + webrtc.PayloadType(i)}, kind); err != nil {
			return err
		}
	}
	return nil
}

const videoRate = 90000

func h264Profile(id string) webrtc.RTPCodecCapability {
	return webrtc.RTPCodecCapability{
		MimeType: webrtc.MimeTypeH264, ClockRate: videoRate,
		SDPFmtpLine: "level-asymmetry-allowed=1;packetization-mode=1;profile-level-id=" + id,
	}
}

// newCodecs also takes Opus, which is never used, because some peers fail when
// their audio is refused.
func newCodecs(video ...webrtc.RTPCodecCapability) (*webrtc.MediaEngine, error) {
	codecs := &webrtc.MediaEngine{}
	return codecs, errors.Join(
		registerCodecs(codecs, webrtc.RTPCodecTypeVideo, 96, video...),
		registerCodecs(codecs, webrtc.RTPCodecTypeAudio, 111, webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeOpus, ClockRate: 48000, Channels: 2}))
}
