// Package onvif finds network cameras and asks them for their streams.
//
// Cameras often report a host that is stale, or right only behind their own router. So no reported host is
// ever used: a camera is where its answer came from, and its services and streams are where it was asked.
package onvif

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/ipv4"
)

// Camera is one that answered a probe.
type Camera struct {
	Name string `json:"name"`
	// Address is that of its device service.
	Address string `json:"address"`
}

const (
	probes      = 3 // since UDP may lose one
	probeEvery  = 800 * time.Millisecond
	mostCameras = 256
)

// Discover sends a WS-Discovery probe to one camera, or to a multicast group on each interface, and returns those that answer.
func Discover(ctx context.Context, to netip.AddrPort) ([]Camera, error) {
	sockets, err := socketsFor(to.Addr())
	if err != nil {
		return nil, err
	}
	found, failures := make([][]Camera, len(sockets)), make([]error, len(sockets))
	var asking sync.WaitGroup
	for i, socket := range sockets {
		asking.Go(func() {
			defer socket.Close()
			found[i], failures[i] = probe(ctx, socket, to)
		})
	}
	asking.Wait()
	if !slices.Contains(failures, nil) {
		return nil, failures[0]
	}
	all := slices.Concat(found...)
	slices.SortFunc(all, func(a, b Camera) int { return cmp.Compare(a.Address, b.Address) })
	return slices.CompactFunc(all, func(a, b Camera) bool { return a.Address == b.Address }), nil
}

// socketsFor returns at least one socket, or an error.
func socketsFor(to netip.Addr) (sockets []*net.UDPConn, err error) {
	if !to.IsMulticast() || !to.Is4() { // an IPv6 group names its interface as a zone
		socket, err := net.ListenUDP("udp", nil)
		return []*net.UDPConn{socket}, err
	}
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&(net.FlagUp|net.FlagMulticast|net.FlagLoopback) == net.FlagUp|net.FlagMulticast {
			sockets = append(sockets, socketsOn(i)...)
		}
	}
	if len(sockets) == 0 {
		return nil, cmp.Or(err, errors.New("this machine is on no network that carries multicast"))
	}
	return sockets, nil
}

// socketsOn returns one for each of an interface's IPv4 addresses, since a camera can answer only on its own subnet.
func socketsOn(i net.Interface) (sockets []*net.UDPConn) {
	addresses, _ := i.Addrs() // one that has just gone has none
	for _, address := range addresses {
		subnet, ok := address.(*net.IPNet)
		if !ok || subnet.IP.To4() == nil {
			continue
		}
		if socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: subnet.IP}); err == nil {
			_ = ipv4.NewPacketConn(socket).SetMulticastInterface(&i) // or else the system chooses
			sockets = append(sockets, socket)
		}
	}
	return sockets
}

const probeMessage = xml.Header + `<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope"` +
	` xmlns:a="http://schemas.xmlsoap.org/ws/2004/08/addressing" xmlns:d="http://schemas.xmlsoap.org/ws/2005/04/discovery"` +
	` xmlns:dn="http://www.onvif.org/ver10/network/wsdl"><s:Header><a:MessageID>%s</a:MessageID>` +
	`<a:To>urn:schemas-xmlsoap-org:ws:2005:04:discovery</a:To><a:Action>http://schemas.xmlsoap.org/ws/2005/04/discovery/Probe</a:Action>` +
	`</s:Header><s:Body><d:Probe><d:Types>dn:NetworkVideoTransmitter</d:Types></d:Probe></s:Body></s:Envelope>`

func probe(ctx context.Context, socket *net.UDPConn, to netip.AddrPort) (found []Camera, err error) {
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	message, packet := fmt.Appendf(nil, probeMessage, newMessageID()), make([]byte, 1<<16)
	for range probes {
		_, err := socket.WriteToUDPAddrPort(message, to)
		if err = cmp.Or(ctx.Err(), err, socket.SetReadDeadline(time.Now().Add(probeEvery))); err != nil {
			return nil, err
		}
		for len(found) < mostCameras {
			n, from, err := socket.ReadFromUDPAddrPort(packet)
			if err != nil {
				break
			}
			if camera, ok := cameraOf(packet[:n], from.Addr().Unmap()); ok && !slices.Contains(found, camera) {
				found = append(found, camera)
			}
			if len(found) > 0 && !to.Addr().IsMulticast() {
				return found, nil
			}
		}
	}
	return found, nil
}

// newMessageID returns a random UUID.
func newMessageID() string {
	b := make([]byte, 16)
	_, _ = rand.Read(b) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func cameraOf(packet []byte, from netip.Addr) (Camera, bool) {
	var answer struct {
		Match struct{ Types, Scopes, XAddrs string } `xml:"Body>ProbeMatches>ProbeMatch"`
	}
	// Printers and Windows answer every probe.
	if decode(packet, &answer) != nil || !strings.Contains(answer.Match.Types, "NetworkVideoTransmitter") && !strings.Contains(answer.Match.Scopes, "onvif://") {
		return Camera{}, false
	}
	for _, reported := range strings.Fields(answer.Match.XAddrs) {
		if u, err := url.Parse(reported); err == nil && isHTTP(u) {
			return Camera{cmp.Or(nameOf(answer.Match.Scopes), "Camera"), onHost(u, from.String()).String()}, true
		}
	}
	return Camera{}, false
}

// nameOf returns a camera's name and model.
func nameOf(scopes string) (name string) {
	for _, kind := range []string{"name", "hardware"} {
		for _, scope := range strings.Fields(scopes) {
			value, isKind := strings.CutPrefix(scope, "onvif://www.onvif.org/"+kind+"/")
			if value, err := url.PathUnescape(value); isKind && err == nil && !strings.Contains(name, value) {
				name += " " + value
			}
		}
	}
	return short(name)
}

// short bounds what a camera says, for showing.
func short(text string) string { return fmt.Sprintf("%.100s", strings.TrimSpace(text)) }

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// onHost returns an address with another host, the same port, and no user.
func onHost(u *url.URL, host string) *url.URL {
	moved := *u
	moved.User, moved.Host = nil, strings.TrimSuffix(net.JoinHostPort(host, u.Port()), ":")
	return &moved
}
