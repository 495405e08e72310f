package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"facelive/internal/cameras/stream"
	"facelive/internal/config"
	"facelive/internal/web"
)

// listen takes, for port 0, one that is free for WebRTC's UDP too.
func listen(address string) (net.Listener, error) {
	for tries := 10; ; tries-- {
		listener, err := net.Listen("tcp", address)
		if err != nil || tries == 0 || !strings.HasSuffix(address, ":0") {
			return listener, err
		}
		if udp, err := net.ListenPacket("udp", listener.Addr().String()); err == nil {
			return listener, udp.Close()
		}
		listener.Close()
	}
}

// serve runs the web app until ctx ends. It calls ready once its ports are open.
func (o Options) serve(ctx context.Context, options web.Options, ready func() error) error {
	settings := options.Config
	listener, err := listen(settings.Listen)
	if err != nil {
		return fmt.Errorf("%w; if another facelive is running, stop it or choose another port with --listen", err)
	}
	defer listener.Close()
	address, _ := listener.Addr().(*net.TCPAddr)
	options.Token, err = o.token(!address.IP.IsLoopback() || settings.Access.Proxied())
	if err != nil {
		return err
	}
	options.LocalToken = sync.OnceValues(func() (string, error) {
		token, err := web.Token(o.tokenFile())
		if err != nil {
			o.Log.Warn("there is no token, so only users can log in", "reason", err)
		}
		return token, err
	})
	options.Scratch, err = os.MkdirTemp("", "facelive")
	if err != nil {
		return err
	}
	defer o.Library.Store.NoteTemporary(options.Scratch)() // uploads pass through it
	defer os.RemoveAll(options.Scratch)

	network := stream.Network{Port: cmp.Or(int(settings.Stream.ICEPort), address.Port), Public: net.ParseIP(settings.Stream.PublicAddress)}
	// A proxy carries only HTTP, so viewers behind one must reach the UDP port directly.
	if !address.IP.IsUnspecified() && !settings.Access.Proxied() {
		network.IP = address.IP
	}
	options.Peers, err = stream.Listen(network)
	if err != nil {
		return err
	}
	defer options.Peers.Close()

	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },         // ends the endless replies
		ErrorLog:    slog.NewLogLogger(options.Log.Handler(), slog.LevelDebug), // mostly browsers that doubt the certificate
	}
	listen := func() error { return server.Serve(listener) }
	if settings.Access.TLS != "" {
		options.Certificate, err = web.OpenCertificate(settings.Access, o.DataDir)
		if err != nil {
			return err
		}
		server.TLSConfig = &tls.Config{GetCertificate: options.Certificate.Get}
		listen = func() error { return server.ServeTLS(listener, "", "") }
	}
	server.Handler = web.New(options)
	o.printLinks(address, settings.Access, options.Token)
	if hasUsers, _ := o.Library.Store.HasUsers(); hasUsers { // every request reports a database that cannot be read
		if options.Token == "" {
			_, _ = options.LocalToken() // so that its file is there for scripts
		}
		o.Say("Log in with your name. `facelive users reset NAME` sets a new password.")
	}
	if options.Setup.Settings().HasKiosk() {
		o.Say("That is for the administrator. Its Kiosk page opens the screen, and pairs tablets.")
	}
	if err := ready(); err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- listen() }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if server.Shutdown(grace) != nil {
		server.Close()
	}
	return err
}

func (o Options) tokenFile() string { return filepath.Join(o.DataDir, "token") }

// token returns the token, or nothing if none is needed and the user has set none.
func (o Options) token(needed bool) (string, error) {
	if token := strings.TrimSpace(os.Getenv("FACELIVE_TOKEN")); token != "" || !needed {
		return token, nil
	}
	return web.Token(o.tokenFile())
}

// printLinks puts the token in them only on a terminal, and never in a log.
func (o Options) printLinks(address *net.TCPAddr, access config.Access, token string) {
	ips := []net.IP{address.IP}
	if address.IP.IsUnspecified() {
		ips = append([]net.IP{net.IPv4(127, 0, 0, 1)}, web.NetworkAddresses()...)
	}
	link := url.URL{Scheme: "http", Path: access.BasePath + "/"}
	if access.TLS != "" {
		link.Scheme = "https"
	}
	if token != "" && o.ShowToken {
		link.Path, link.RawQuery = link.Path+"login", url.Values{"token": {token}}.Encode()
	}
	for _, ip := range ips {
		link.Host = net.JoinHostPort(ip.String(), strconv.Itoa(address.Port))
		o.Say("Open", link.String())
	}
	if token != "" && os.Getenv("FACELIVE_TOKEN") == "" {
		o.Say("The token for logging in is in", o.tokenFile())
	}
	if access.TLS == "" && !address.IP.IsLoopback() && !access.Proxied() {
		o.Say("Without --tls, faces and the token cross the network unencrypted, and a phone cannot share its camera.")
	}
}
