// Package rtctest is a WHEP viewer and a WHIP sender, for tests and benchmarks.
// They use only loopback.
package rtctest

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pion/ice/v2"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v3"
	"github.com/stretchr/testify/require"
)

// Peer is one end of a connection, until its test ends.
type Peer struct {
	*webrtc.PeerConnection
	t      testing.TB
	socket *socket
}

type socket struct {
	net.PacketConn
	mute atomic.Bool
	lose atomic.Bool
}

func (s *socket) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.PacketConn.ReadFrom(p)
		const full = 1100 // bytes, which only video has
		if err != nil || n < full || !s.lose.Swap(false) {
			return n, from, err
		}
	}
}

func (s *socket) WriteTo(p []byte, to net.Addr) (int, error) {
	if s.mute.Load() {
		return len(p), nil
	}
	return s.PacketConn.WriteTo(p, to)
}

// NewPeer returns a peer with no media yet.
func NewPeer(t testing.TB) Peer {
	t.Helper()
	udp, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	require.NoError(t, udp.SetReadBuffer(1<<20))
	p := Peer{t: t, socket: &socket{PacketConn: udp}}
	quiet := &logging.DefaultLoggerFactory{Writer: io.Discard}
	mux := webrtc.NewICEUDPMux(quiet.NewLogger("ice"), p.socket)
	settings := webrtc.SettingEngine{LoggerFactory: quiet}
	settings.SetICEUDPMux(mux)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4})
	settings.SetIncludeLoopbackCandidate(true)
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	codecs, interceptors := &webrtc.MediaEngine{}, &interceptor.Registry{}
	require.NoError(t, codecs.RegisterDefaultCodecs())
	require.NoError(t, webrtc.RegisterDefaultInterceptors(codecs, interceptors))
	api := webrtc.NewAPI(webrtc.WithSettingEngine(settings), webrtc.WithMediaEngine(codecs), webrtc.WithInterceptorRegistry(interceptors))
	p.PeerConnection, err = api.NewPeerConnection(webrtc.Configuration{})
	require.NoError(t, err)
	t.Cleanup(func() {
		p.Close()
		mux.Close()
	})
	return p
}

// Offer returns the peer's offer, with all its candidates.
func (p Peer) Offer() string {
	p.t.Helper()
	if p.LocalDescription() == nil {
		offer, err := p.CreateOffer(nil)
		require.NoError(p.t, err)
		gathered := webrtc.GatheringCompletePromise(p.PeerConnection)
		require.NoError(p.t, p.SetLocalDescription(offer))
		<-gathered
	}
	return p.LocalDescription().SDP
}

// Accept takes the answer, and begins to connect.
func (p Peer) Accept(answer string) {
	p.t.Helper()
	require.NoError(p.t, p.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer}))
}

// Post sends the offer to a WHEP or WHIP address, and accepts any answer. It
// returns the status, and the session's address if there is one.
func (p Peer) Post(address string) (status int, session string) {
	p.t.Helper()
	reply, err := http.Post(address, "application/sdp", strings.NewReader(p.Offer()))
	require.NoError(p.t, err)
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusCreated {
		return reply.StatusCode, ""
	}
	answer, err := io.ReadAll(reply.Body)
	require.NoError(p.t, err)
	location, err := reply.Location()
	require.NoError(p.t, err)
	p.Accept(string(answer))
	return reply.StatusCode, location.String()
}

// LosePacket drops the next full packet of video.
func (p Peer) LosePacket() { p.socket.lose.Store(true) }

// Vanish sends nothing more, not even a goodbye.
func (p Peer) Vanish() { p.socket.mute.Store(true) }
