package stream

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/internal/engine/overlay"
	"facelive/internal/testkit/rtctest"
)

func listen(t *testing.T, public net.IP) *Peers {
	loopback := net.IPv4(127, 0, 0, 1)
	free, err := net.ListenUDP("udp4", &net.UDPAddr{IP: loopback})
	require.NoError(t, err)
	require.NoError(t, free.Close())
	peers, err := Listen(Network{IP: loopback, Port: free.LocalAddr().(*net.UDPAddr).Port, Public: public})
	require.NoError(t, err)
	t.Cleanup(peers.Close)
	return peers
}

// blank broadcasts 20 pictures a second. They claim to be far more frequent, so
// that the encoder's own keyframes are rare and none is taken for an answer.
func blank(t *testing.T) *Broadcast {
	b := NewBroadcast(slog.New(slog.DiscardHandler))
	t.Cleanup(b.Close)
	go func() {
		for began := time.Now(); t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
			f := capture.NewFrame(160, 90)
			f.Time = time.Since(began)
			p := Picture{Frame: f, Captured: time.Now(), Interval: time.Second / 60}
			b.Mark(Marks{f.Time, []overlay.Mark{{Track: 1, Name: "Zoë"}}})
			b.Offer(p)
			b.Plain.Offer(p)
		}
	}()
	return b
}

func watch(t *testing.T, peers *Peers, b *Broadcast) (v rtctest.Viewer, left chan struct{}) {
	v, left = rtctest.NewViewer(t), make(chan struct{})
	_, answer, err := peers.Watch(t.Context(), v.Offer(), b, false, func() { close(left) })
	require.NoError(t, err)
	v.Accept(answer)
	return v, left
}

func TestViewersGetAKeyframeOnJoiningAndOnRequest(t *testing.T) {
	t.Parallel()
	peers, b := listen(t, nil), blank(t)
	for range 2 {
		v, _ := watch(t, peers, b)
		frames := v.Take(12)
		require.True(t, frames[0].Key())
		require.False(t, frames[11].Key())
		rtctest.Decode(t, frames, func(_ rtctest.Frame, picture *capture.Frame) { assert.Equal(t, 160, picture.Width) })
		v.RequestKey()
		for n := 0; !v.Take(1)[0].Key(); n++ {
			require.Less(t, n, 100)
		}
	}
}

func TestMarksCarryTheirFramesTimeUntilAccessEnds(t *testing.T) {
	t.Parallel()
	peers, b, v := listen(t, nil), blank(t), rtctest.NewViewer(t)
	marks, left := v.Channel(marksLabel), make(chan struct{})
	access, revoke := context.WithCancel(t.Context())
	_, answer, err := peers.Watch(access, v.Offer(), b, true, func() { close(left) })
	require.NoError(t, err)
	v.Accept(answer)
	for frame, matched := v.Take(1)[0], false; !matched; {
		var m struct {
			Time  uint32
			Faces []struct{ Name string }
		}
		require.NoError(t, json.Unmarshal(<-marks, &m))
		require.Equal(t, "Zoë", m.Faces[0].Name)
		for frame.Timestamp < m.Time {
			frame = v.Take(1)[0]
		}
		matched = frame.Timestamp == m.Time
	}
	assert.Zero(t, b.Rendition.Viewers(), "nothing is drawn for a plain viewer")
	revoke()
	<-left
	require.Eventually(t, func() bool { return b.Viewers() == 0 && len(peers.all()) == 0 }, time.Minute, 5*time.Millisecond)
}

func TestASenderEndsWithItsAccess(t *testing.T) {
	peers := listen(t, nil)
	access, revoke := context.WithCancel(t.Context())
	offer := strings.ReplaceAll(rtctest.NewViewer(t).Offer(), "a=recvonly", "a=sendonly")
	id, _, err := peers.Receive(access, offer, "door", func() (Inlet, error) { return nil, nil })
	require.NoError(t, err)
	revoke()
	assert.False(t, peers.End(id))
}

func TestFirefoxGetsTheMachinesOwnAddresses(t *testing.T) {
	offer := strings.Replace(rtctest.NewViewer(t).Offer(), "\no=-", "\no=mozilla...THIS_IS_SDPARTA-99.0", 1)
	_, answer, err := listen(t, nil).Watch(t.Context(), offer, blank(t), true, func() {})
	require.NoError(t, err)
	for _, ip := range ownAddresses() { // the answer is only read
		assert.Contains(t, answer, " "+ip.String()+" ")
	}
}

// packets is a socket that has one packet waiting from each address, and notes where it sends.
type packets struct {
	net.PacketConn
	from, to []net.Addr
}

func (p *packets) ReadFrom([]byte) (int, net.Addr, error) {
	from := p.from[0]
	p.from = p.from[1:]
	return 1, from, nil
}

func (p *packets) WriteTo(_ []byte, to net.Addr) (int, error) {
	p.to = append(p.to, to)
	return 1, nil
}

func TestThosePortsServeNoOtherMachine(t *testing.T) {
	own, other := &net.UDPAddr{IP: net.ParseIP("198.51.100.1")}, &net.UDPAddr{IP: net.ParseIP("198.51.100.2")}
	wire := &packets{from: []net.Addr{other, own}}
	socket := localSocket{wire, []net.IP{own.IP}}
	_, from, err := socket.ReadFrom(nil)
	require.NoError(t, err)
	assert.Equal(t, own, from)
	for _, to := range []net.Addr{other, own} {
		_, err = socket.WriteTo(nil, to)
		require.NoError(t, err)
	}
	assert.Equal(t, []net.Addr{own}, wire.to)
}

func TestAVanishedViewerIsDropped(t *testing.T) {
	t.Parallel()
	peers, b := listen(t, nil), blank(t)
	gone, left := watch(t, peers, b)
	stays, _ := watch(t, peers, b)
	gone.Take(1)
	gone.Vanish()
	select {
	case <-left:
	case <-time.After(time.Minute):
		t.Fatal("it keeps its seat")
	}
	require.Eventually(t, func() bool { return b.Viewers() == 1 && len(peers.all()) == 1 }, time.Minute, 5*time.Millisecond)
	rtctest.Decode(t, stays.Take(len(stays.Frames)+2), func(rtctest.Frame, *capture.Frame) {})
}

func TestTheAnswerNamesOnePortAndThePublicAddress(t *testing.T) {
	peers := listen(t, net.ParseIP("192.0.2.1")) // the answer is only read, so nothing is sent there
	_, answer, err := peers.Watch(t.Context(), rtctest.NewViewer(t).Offer(), blank(t), false, func() {})
	require.NoError(t, err)
	addresses := map[string]bool{}
	for line := range strings.Lines(answer) {
		if strings.HasPrefix(line, "a=candidate") {
			addresses[strings.Join(strings.Fields(line)[4:6], ":")] = true
		}
	}
	port := fmt.Sprint(":", peers.network.Port)
	assert.Equal(t, map[string]bool{"127.0.0.1" + port: true, "192.0.2.1" + port: true}, addresses)
}

func TestABadOfferKeepsNoSeatAndAddsNoCamera(t *testing.T) {
	peers, b, good := listen(t, nil), blank(t), rtctest.NewViewer(t).Offer()
	for name, offer := range map[string]string{
		"empty":     "",
		"not SDP":   "hello",
		"no codec":  strings.NewReplacer("H264", "H263", "VP8", "VP7").Replace(good),
		"no ICE":    strings.ReplaceAll(good, "a=ice-ufrag", "a=x"),
		"cut short": good[:strings.Index(good, "m=")],
	} {
		left := make(chan struct{})
		_, _, err := peers.Watch(t.Context(), offer, b, false, func() { close(left) })
		require.ErrorAs(t, err, &BadOffer{}, name)
		<-left
		_, _, err = peers.Receive(t.Context(), offer, "door", func() (Inlet, error) { return nil, assert.AnError })
		assert.ErrorAs(t, err, &BadOffer{}, name)
	}
}

func TestAnOfferForTheWrongDirectionIsRefused(t *testing.T) {
	peers, receiving := listen(t, nil), rtctest.NewViewer(t).Offer()
	_, _, err := peers.Receive(t.Context(), receiving, "door", func() (Inlet, error) { return nil, assert.AnError })
	assert.ErrorAs(t, err, &BadOffer{})
	_, _, err = peers.Watch(t.Context(), strings.ReplaceAll(receiving, "a=recvonly", "a=sendonly"), blank(t), false, func() {})
	assert.ErrorAs(t, err, &BadOffer{})
}
