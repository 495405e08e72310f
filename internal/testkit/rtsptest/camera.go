// Package rtsptest is an RTSP camera on loopback, for tests and benchmarks. It
// loops an H.264 or H.265 MP4 file, at its own pace, to any number of clients.
package rtsptest

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bluenviron/gortsplib/v5"
	"github.com/bluenviron/gortsplib/v5/pkg/auth"
	"github.com/bluenviron/gortsplib/v5/pkg/base"
	"github.com/bluenviron/gortsplib/v5/pkg/description"
	"github.com/bluenviron/gortsplib/v5/pkg/format"
	"github.com/bluenviron/gortsplib/v5/pkg/liberrors"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Options are a camera's settings. All may be left out.
type Options struct {
	// TLS serves rtsps, with a certificate that nobody trusts.
	TLS bool
	// Password is demanded of the user admin.
	Password string
	// Methods are how it may be given. By default they are Basic and MD5 digest.
	Methods []auth.VerifyMethod
	// UDPOnly refuses to send video by TCP.
	UDPOnly bool
	// Delay is how long it takes to describe its stream.
	Delay time.Duration
	// Status is answered in place of a description, once the password is right. Location goes with a redirect.
	Status   int
	Location string
	// Sending is called just before each frame goes out, with its place in the file.
	Sending func(frame int)
}

// Camera runs until its test ends. Call its methods from the test's goroutine.
type Camera struct {
	t        testing.TB
	options  Options
	address  string
	clip     atomic.Pointer[clip]
	stalled  atomic.Bool
	clients  atomic.Int32
	sessions atomic.Int32
	network  sync.Mutex // held during a pause
	stop     func()
}

// Start serves a file on a free port.
func Start(t testing.TB, path string, options Options) *Camera {
	t.Helper()
	c := &Camera{t: t, options: options, address: "127.0.0.1:0"}
	c.Play(path)
	c.Up()
	t.Cleanup(c.Down)
	return c
}

// URL returns the address, with the password. Any path and query may take the place of its own.
func (c *Camera) URL() string {
	u := url.URL{Scheme: "rtsp", Host: c.address, Path: "/stream"}
	if c.options.TLS {
		u.Scheme = "rtsps"
	}
	if c.options.Password != "" {
		u.User = url.UserPassword("admin", c.options.Password)
	}
	return u.String()
}

// Play goes on with another file of the same codec when this one ends, on the same connections.
func (c *Camera) Play(path string) { c.clip.Store(load(c.t, path)) }

// Stall holds frames back, or lets them go again. Connections stay open.
func (c *Camera) Stall(stalled bool) { c.stalled.Store(stalled) }

// Pause returns after a pause in the network: no frame is lost, and those held up then come at once.
func (c *Camera) Pause(length time.Duration) {
	c.network.Lock()
	defer c.network.Unlock()
	time.Sleep(length)
}

// Sessions returns how many clients it sends to. By UDP, one that hangs up without a word stays among them.
func (c *Camera) Sessions() int { return int(c.sessions.Load()) }

// Clients returns how many connections are open.
func (c *Camera) Clients() int { return int(c.clients.Load()) }

// Down drops every connection and closes the port.
func (c *Camera) Down() { c.stop() }

// Up starts again after [Camera.Down], on the same port.
func (c *Camera) Up() {
	c.t.Helper()
	h := &handler{camera: c}
	server := &gortsplib.Server{Handler: h, RTSPAddress: c.address, WriteQueueSize: 4096, AuthMethods: c.options.Methods}
	if c.options.UDPOnly {
		listenUDP(c.t, server)
	}
	if c.options.TLS {
		lender := httptest.NewTLSServer(nil)
		lender.Close()
		server.TLSConfig = lender.TLS
	}
	first := c.clip.Load()
	pack, err := first.newPacker()
	require.NoError(c.t, err)
	media := &description.Media{Type: description.MediaTypeVideo, Formats: []format.Format{first.format}}
	h.stream = &gortsplib.ServerStream{Server: server, Desc: &description.Session{Medias: []*description.Media{media}}}

	h.starting.Lock()
	defer h.starting.Unlock()
	require.NoError(c.t, server.Start())
	require.NoError(c.t, h.stream.Initialize())
	c.address = server.NetListener().Addr().String()
	ctx, cancel := context.WithCancel(context.Background())
	var sending sync.WaitGroup
	sending.Go(func() { assert.NoError(c.t, c.send(ctx, h.stream, pack)) })
	c.stop = sync.OnceFunc(func() {
		cancel()
		sending.Wait()
		h.stream.Close()
		server.Close()
	})
}

// listenUDP finds the two ports that RTP needs: an even one, and the next.
func listenUDP(t testing.TB, server *gortsplib.Server) {
	for {
		first, err := net.ListenPacket("udp", "127.0.0.1:0")
		require.NoError(t, err)
		port := first.LocalAddr().(*net.UDPAddr).Port
		address := func(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
		second, err := net.ListenPacket("udp", address(port^1))
		if err != nil {
			first.Close()
			continue
		}
		open := map[string]net.PacketConn{address(port): first, address(port ^ 1): second}
		server.UDPRTPAddress, server.UDPRTCPAddress = address(port&^1), address(port|1)
		server.ListenPacket = func(_, address string) (net.PacketConn, error) { return open[address], nil }
		return
	}
}

func (c *Camera) send(ctx context.Context, stream *gortsplib.ServerStream, pack packer) error {
	for began, at := time.Now(), time.Duration(0); ; {
		for i, f := range c.clip.Load().frames {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(at - time.Since(began)):
			}
			stamp := uint32((at + f.offset).Microseconds() * 9 / 100)
			at += f.duration
			c.network.Lock()
			stalled := c.stalled.Load()
			c.network.Unlock()
			if stalled {
				continue
			}
			packets, err := pack.Encode(f.units)
			if err != nil {
				return err
			}
			if c.options.Sending != nil {
				c.options.Sending(i)
			}
			for _, p := range packets {
				p.Timestamp = stamp
				if err := stream.WritePacketRTP(stream.Desc.Medias[0], p); err != nil {
					return err
				}
			}
		}
	}
}

// handler answers for one run of the server.
type handler struct {
	camera   *Camera
	starting sync.RWMutex // a stream can be made ready only once its server listens
	stream   *gortsplib.ServerStream
}

func (h *handler) admit(conn *gortsplib.ServerConn, request *base.Request) (*base.Response, *gortsplib.ServerStream, error) {
	if password := h.camera.options.Password; password != "" && !conn.VerifyCredentials(request, "admin", password) {
		return &base.Response{StatusCode: base.StatusUnauthorized}, nil, liberrors.ErrServerAuth{}
	}
	h.starting.RLock()
	defer h.starting.RUnlock()
	return &base.Response{StatusCode: base.StatusOK}, h.stream, nil
}

func (h *handler) OnDescribe(ctx *gortsplib.ServerHandlerOnDescribeCtx) (*base.Response, *gortsplib.ServerStream, error) {
	options := h.camera.options
	response, stream, err := h.admit(ctx.Conn, ctx.Request)
	if err == nil && options.Status != 0 {
		return &base.Response{StatusCode: base.StatusCode(options.Status), Header: base.Header{"Location": {options.Location}}}, nil, nil
	}
	if err == nil {
		time.Sleep(options.Delay)
	}
	return response, stream, err
}

func (h *handler) OnSetup(ctx *gortsplib.ServerHandlerOnSetupCtx) (*base.Response, *gortsplib.ServerStream, error) {
	if h.camera.options.UDPOnly && ctx.Transport.Protocol == gortsplib.ProtocolTCP {
		return &base.Response{StatusCode: base.StatusUnsupportedTransport}, nil, nil
	}
	return h.admit(ctx.Conn, ctx.Request)
}

func (h *handler) OnPlay(*gortsplib.ServerHandlerOnPlayCtx) (*base.Response, error) {
	return &base.Response{StatusCode: base.StatusOK}, nil
}

func (h *handler) OnConnOpen(*gortsplib.ServerHandlerOnConnOpenCtx)   { h.camera.clients.Add(1) }
func (h *handler) OnConnClose(*gortsplib.ServerHandlerOnConnCloseCtx) { h.camera.clients.Add(-1) }

func (h *handler) OnSessionOpen(*gortsplib.ServerHandlerOnSessionOpenCtx) { h.camera.sessions.Add(1) }
func (h *handler) OnSessionClose(*gortsplib.ServerHandlerOnSessionCloseCtx) {
	h.camera.sessions.Add(-1)
}

// OnStreamWriteError keeps a client that has just left out of the log.
func (h *handler) OnStreamWriteError(*gortsplib.ServerHandlerOnStreamWriteErrorCtx) {}
