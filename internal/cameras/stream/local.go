package stream

import (
	"net"
	"slices"
	"strings"

	"github.com/pion/ice/v2"
	"github.com/pion/logging"
)

// shunsLoopback reports whether an offer is Firefox's, which never tries a loopback address, even for a page from one.
func shunsLoopback(offer string) bool { return strings.Contains(offer, "\no=mozilla") }

// ownAddresses returns this machine's IPv4 addresses as they are now, since a laptop's change.
func ownAddresses() (own []net.IP) {
	addresses, _ := net.InterfaceAddrs() // with none, the browser says that it has no way to connect
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil {
			own = append(own, network.IP.To4())
		}
	}
	return own
}

// listenLocally opens a free port on each of this machine's addresses, for this machine alone.
func listenLocally(own []net.IP, log logging.LeveledLogger) ice.UDPMux {
	var muxes []ice.UDPMux
	for _, ip := range own {
		socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: ip})
		if err != nil {
			continue // its interface is down
		}
		_, _ = socket.SetReadBuffer(socketBuffer), socket.SetWriteBuffer(socketBuffer) // smaller ones only lose more packets
		muxes = append(muxes, ice.NewUDPMuxDefault(ice.UDPMuxParams{Logger: log, UDPConn: localSocket{socket, own}}))
	}
	return ice.NewMultiUDPMuxDefault(muxes...)
}

// localSocket hears nothing from other machines, and sends them nothing.
type localSocket struct {
	net.PacketConn
	own []net.IP
}

func (s localSocket) isOwn(address net.Addr) bool {
	udp, ok := address.(*net.UDPAddr)
	return ok && slices.ContainsFunc(s.own, udp.IP.Equal)
}

func (s localSocket) ReadFrom(packet []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.PacketConn.ReadFrom(packet)
		if err != nil || s.isOwn(from) {
			return n, from, err
		}
	}
}

func (s localSocket) WriteTo(packet []byte, to net.Addr) (int, error) {
	if !s.isOwn(to) {
		return len(packet), nil
	}
	return s.PacketConn.WriteTo(packet, to)
}
