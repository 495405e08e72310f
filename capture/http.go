package capture

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
)

// fetcher asks a camera for one http address, as often as needed.
type fetcher struct {
	ctx    context.Context
	from   address
	client *http.Client
	logins map[address]*login // by server
}

func newFetcher(ctx context.Context, from address) *fetcher {
	jar, _ := cookiejar.New(nil)
	return &fetcher{ctx: ctx, from: from, logins: map[address]*login{}, client: &http.Client{
		Jar:           jar,
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true, TLSClientConfig: cameraTLS(), DialContext: dialWithin(ctx)},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// dialWithin ties connections to ctx. By itself, a transport goes on connecting when its request has been given up.
func dialWithin(ctx context.Context) func(context.Context, string, string) (net.Conn, error) {
	return func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &tiedConn{conn, context.AfterFunc(ctx, func() { conn.Close() })}, nil
	}
}

type tiedConn struct {
	net.Conn
	untie func() bool
}

func (c *tiedConn) Close() error {
	c.untie()
	return c.Conn.Close()
}

// get follows redirects itself, since the client would pass the address on as the referrer.
func (f *fetcher) get(offset int64) (*http.Response, error) {
	a := f.from
	for range mostRedirects {
		response, err := f.ask(a, offset)
		if err != nil || response.StatusCode/100 == 2 {
			return response, err
		}
		response.Body.Close()
		if response.StatusCode/100 != 3 {
			return nil, statusError(response.StatusCode)
		}
		if a, err = a.redirected(response.Header.Get("Location")); err != nil {
			return nil, err
		}
	}
	return nil, errRedirect
}

// ask makes a request, and once more if a password is demanded.
func (f *fetcher) ask(a address, offset int64) (*http.Response, error) {
	u, err := a.url()
	if err != nil {
		return nil, err
	}
	server := a
	server.path = ""
	for repeated := false; ; repeated = true {
		request := (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {"*/*"}}}).WithContext(f.ctx)
		if l := f.logins[server]; l != nil {
			request.Header.Set("Authorization", l.answer(a, request.Method, u.RequestURI()))
		}
		if offset > 0 {
			request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
		}
		response, err := f.client.Do(request)
		var l login
		if err != nil || response.StatusCode != http.StatusUnauthorized || repeated || a.user+a.password == "" || !l.learn(response.Header.Values("WWW-Authenticate")) {
			return response, err
		}
		response.Body.Close()
		f.logins[server] = &l
	}
}

// download is an answer's body, as libav reads it.
type download struct {
	io.Reader
	body    io.Closer
	fetcher *fetcher
	size    int64 // of a recording that can be read from any place, or 0
}

// seek moves within a recording, whose index may be at its end.
func (d *download) seek(offset int64) bool {
	response, err := d.fetcher.get(offset)
	if err != nil {
		return false
	}
	if offset > 0 && response.StatusCode != http.StatusPartialContent {
		response.Body.Close()
		return false
	}
	d.body.Close()
	d.Reader, d.body = response.Body, response.Body
	return true
}

func (d *Demuxer) openHTTP(a address) error {
	f := newFetcher(d.ctx, a)
	response, err := f.get(0)
	if err != nil {
		return err
	}
	body := bufio.NewReader(response.Body)
	source := &download{Reader: body, body: response.Body, fetcher: f}
	d.release = func() { source.body.Close() }
	if response.Header.Get("Accept-Ranges") == "bytes" {
		source.size = max(response.ContentLength, 0)
	}
	d.answered = true
	head, _ := body.Peek(4)
	kind, format, otherwise := strings.ToLower(response.Header.Get("Content-Type")), "", errNoStream
	switch {
	case pictureCodec(head) != "":
		picture, more, err := readPicture(body, response.ContentLength > 0 && strings.HasPrefix(kind, "image/"))
		if err != nil {
			return err
		}
		if !more {
			d.snapshots = &snapshots{fetcher: f, first: picture}
			return nil
		}
		source.Reader, format = io.MultiReader(bytes.NewReader(picture), body), "mjpeg"
	case strings.HasPrefix(kind, "multipart/x-mixed-replace"):
		format = "mpjpeg"
	case bytes.HasPrefix(head, []byte("#EXT")):
		return errPlaylist
	case strings.Contains(kind, "html"), bytes.HasPrefix(head, []byte("<")):
		otherwise = errWebPage // unless it is video after all, which some cameras call so
	}
	d.recorded = source.size > 0
	d.in, err = openDownload(d.ctx, source, format, map[string]string{
		"protocol_whitelist": "none", "format_whitelist": "mpjpeg,mjpeg,mpegts,flv,live_flv,h264,hevc,matroska,mov",
	})
	if err != nil {
		return otherwise
	}
	return nil
}
