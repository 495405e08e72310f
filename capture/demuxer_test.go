package capture

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bluenviron/gortsplib/v5/pkg/auth"
	"github.com/icholy/digest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/testkit/rtsptest"
)

const (
	x264 = "-c:v libx264 -bf 2 -x264-params b-adapt=0 "
	x265 = "-c:v libx265 -x265-params log-level=none:pools=none:open-gop=0 "
	tone = "-f lavfi -i sine=d=2 "
)

func made(t *testing.T, arguments, name string) string {
	path := filepath.Join(t.TempDir(), name)
	ffmpeg(t, arguments+" "+path)
	return path
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sending(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

func withPassword(address string) string {
	return strings.Replace(address, "://", "://admin:secret@", 1)
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// sideBySide runs cases at once, however few the cores, since they mostly wait.
func sideBySide[T any](t *testing.T, cases map[string]T, check func(*testing.T, T)) {
	var running sync.WaitGroup
	for name, c := range cases {
		running.Go(func() { t.Run(name, func(t *testing.T) { check(t, c) }) })
	}
	running.Wait()
}

func shows(t *testing.T, address string) {
	v, err := OpenNetwork(t.Context(), address)
	require.NoError(t, err)
	defer v.Close()
	for i := range 3 {
		at, err := v.Next()
		require.NoError(t, err)
		assert.Equal(t, i == 0, at == 0)
	}
	_, err = v.Frame()
	require.NoError(t, err)
}

// demanding wants admin's password, by a digest or else by Basic.
func demanding(algorithm string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		demand, right := `Basic realm="camera"`, password == "secret"
		if algorithm != "" {
			challenge := &digest.Challenge{Realm: "camera", Nonce: "once", Algorithm: algorithm, QOP: []string{"auth"}}
			demand, right = challenge.String(), false
			if given, err := digest.ParseCredentials(r.Header.Get("Authorization")); err == nil {
				want, _ := digest.Digest(challenge, digest.Options{Method: r.Method, URI: r.RequestURI, Count: given.Nc, Cnonce: given.Cnonce, Username: "admin", Password: "secret"})
				right = want.Response == given.Response
			}
		}
		if right {
			next(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", demand)
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func redirecting(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
	}
}

func TestEveryKindOfAddress(t *testing.T) {
	t.Parallel()
	clip := made(t, pattern+x264+"-g 5", "a.mp4")
	rtsp := func(options rtsptest.Options) string { return rtsptest.Start(t, clip, options).URL() }
	locked := func(method auth.VerifyMethod) string {
		return rtsp(rtsptest.Options{Password: "secret", Methods: []auth.VerifyMethod{method}})
	}
	photo, flv := sending(assets.GraceHopper), read(t, made(t, "-itsoffset 1.5 -i "+clip+" "+tone+"-c:v copy -c:a aac", "a.flv"))
	sideBySide(t, map[string]string{
		"slow RTSP":     rtsp(rtsptest.Options{Delay: stallLimit + time.Second/2}),
		"UDP":           rtsp(rtsptest.Options{UDPOnly: true}),
		"RTSP Basic":    locked(auth.VerifyMethodBasic),
		"RTSP MD5":      locked(auth.VerifyMethodDigestMD5),
		"RTSP SHA-256":  locked(auth.VerifyMethodDigestSHA256) + "?channel=1",
		"raw password":  strings.Replace(rtsp(rtsptest.Options{Password: "a^b@c%"}), "a%5Eb%40c%25", "a^b@c%", 1),
		"RTSP redirect": rtsp(rtsptest.Options{Password: "secret", Status: 302, Location: strings.Replace(locked(auth.VerifyMethodBasic), "admin:secret@", "", 1)}),
		"HTTP Basic":    withPassword(serve(t, demanding("", photo))),
		"HTTP MD5":      withPassword(serve(t, demanding("MD5", photo))),
		"HTTP SHA-256":  withPassword(serve(t, demanding("SHA-256", photo))) + "/picture?channel=1",
		"HTTP redirect": withPassword(serve(t, redirecting(serve(t, demanding("", photo))))),
		"PNG":           serve(t, sending(read(t, made(t, pattern+"-frames 1", "a.png")))),
		"bare MJPEG":    serve(t, sending(read(t, made(t, pattern, "a.mjpeg")))),
		"bare H.264":    serve(t, sending(read(t, made(t, "-i "+clip+" -c copy", "a.h264")))),
		"VP8":           serve(t, sending(read(t, made(t, pattern+"-c:v libvpx", "a.webm")))),
		"sound first":   serve(t, sending(flv)),
		"slow HTTP": serve(t, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(stallLimit + time.Second/2)
			sending(flv)(w, r)
		}),
		"index last": func() string {
			large := made(t, "-f lavfi -i testsrc2=s=320x240:d=1 -c:v mjpeg -q:v 1", "a.mov")
			return serve(t, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, large) })
		}(),
	}, shows)
}

func TestRTMP(t *testing.T) {
	t.Parallel()
	clip, lender := made(t, pattern+tone+x264, "a.flv"), httptest.NewTLSServer(nil)
	lender.Close()
	sideBySide(t, map[string]bool{"plain": false, "TLS": true}, func(t *testing.T, secure bool) {
		free := listen(t)
		free.Close()
		address := "rtmp://" + free.Addr().String() + "/live/door"
		server := exec.CommandContext(t.Context(), "ffmpeg", "-re", "-i", clip, "-c", "copy", "-f", "flv", "-listen", "1", address)
		require.NoError(t, server.Start())
		t.Cleanup(func() { _ = server.Wait() })
		// The server takes one connection, so the one that finds it ready must be the one that is used.
		var behind net.Conn
		require.Eventually(t, func() bool {
			behind, _ = net.Dial("tcp", free.Addr().String())
			return behind != nil
		}, 20*time.Second, 10*time.Millisecond)
		defer behind.Close()
		front, scheme := listen(t), "rtmp"
		if secure {
			front, scheme = tls.NewListener(front, lender.TLS), "rtmps"
		}
		go func() {
			if client, err := front.Accept(); err == nil {
				defer client.Close()
				go func() { _, _ = io.Copy(behind, client) }()
				_, _ = io.Copy(client, behind)
			}
		}()
		shows(t, scheme+"://"+front.Addr().String()+"/live/door")
	})
}

func TestAnyKeyframeStartsADecoder(t *testing.T) {
	t.Parallel()
	cases := map[string]string{}
	for codec, options := range map[string]string{"h264": x264, "hevc": x265} {
		clip := made(t, pattern+tone+options+"-g 5", "a.mp4")
		cases[codec+" rtsp"] = rtsptest.Start(t, clip, rtsptest.Options{}).URL()
		for _, name := range []string{"a.flv", "a.ts", "a.mkv"} {
			cases[codec+" "+name] = serve(t, sending(read(t, made(t, "-i "+clip+" -c copy", name))))
		}
	}
	sideBySide(t, cases, func(t *testing.T, address string) {
		d, err := OpenDemuxer(t.Context(), address, DemuxerOptions{Sound: true})
		require.NoError(t, err)
		defer d.Close()
		var kept []Unit
		var frames, keys, sounds int
		shown := map[time.Duration]bool{}
		for last := time.Duration(-1); keys < 3; {
			u, err := d.Read()
			require.NoError(t, err)
			if u.Stream.IsSound() {
				sounds++
				assert.Equal(t, []any{"aac", 44100, 1, []byte{0x12, 0x08}}, []any{u.Stream.Codec, u.Stream.SampleRate, u.Stream.Channels, u.Stream.Config[:2]})
				continue
			}
			assert.Equal(t, frames == 0, u.DTS == 0)
			assert.Greater(t, u.DTS, last)
			if frames, last = frames+1, u.DTS; u.Key {
				keys++
				assert.True(t, bytes.HasPrefix(u.Data, u.Stream.Config) && bytes.HasPrefix(u.Data, startCode))
			}
			if keys == 2 {
				assert.Equal(t, [2]int{64, 48}, [2]int{u.Stream.Width, u.Stream.Height})
				assert.GreaterOrEqual(t, u.PTS, u.DTS)
				kept, shown[u.PTS] = append(kept, u), true
			}
		}
		assert.Equal(t, strings.HasPrefix(address, "http"), sounds > 0)
		decoder := NewDecoder(t.Context(), func() (u Unit, err error) {
			if len(kept) == 0 {
				return u, io.EOF
			}
			u, kept = kept[0], kept[1:]
			return u, nil
		})
		defer decoder.Close()
		for at, err := decoder.Next(); !errors.Is(err, io.EOF); at, err = decoder.Next() {
			require.NoError(t, err)
			assert.True(t, shown[at])
			delete(shown, at)
		}
		assert.Empty(t, shown)
	})
}

func TestPausesAndSlowDecodingAreToldApart(t *testing.T) {
	t.Parallel()
	const interval = time.Second / 10
	type scene struct {
		options string
		slow    bool
	}
	long, short := "-g 100 -t 10", "-g 5 -t 2"
	sideBySide(t, map[string]scene{
		"H.264 paused": {x264 + long, false}, "H.265 paused": {x265 + long, false}, "H.264 slow": {x264 + short, true}, "H.265 slow": {x265 + short, true},
	}, func(t *testing.T, s scene) {
		clip := made(t, "-f lavfi -i testsrc2=s=64x48:r=10 "+s.options, "a.mp4")
		camera := rtsptest.Start(t, made(t, "-f lavfi -i testsrc2=s=64x48:r=10 "+s.options+" -t 0.5", "lead.mp4"), rtsptest.Options{})
		v, err := OpenNetwork(t.Context(), camera.URL())
		require.NoError(t, err)
		defer v.Close()
		camera.Play(clip) // after a lead that spares the wait for a keyframe
		var last, longest time.Duration
		for i := 0; i < 35 && (!s.slow || longest < 3*interval); i++ {
			at, err := v.Next()
			require.NoError(t, err)
			if i > 12 && !s.slow {
				assert.InDelta(t, interval, at-last, float64(interval/10))
			}
			longest, last = max(longest, at-last), at
			if s.slow {
				time.Sleep(3 * interval)
			} else if i == 14 {
				camera.Pause(1500 * time.Millisecond)
			}
		}
		assert.True(t, !s.slow || longest >= 3*interval, "a slow decoder skips")
	})
}

func TestFailuresSayWhatToDo(t *testing.T) {
	t.Parallel()
	clip, closed, silent := made(t, pattern+x264, "a.mp4"), listen(t), listen(t).Addr().String()
	rtsp := func(options rtsptest.Options) string { return rtsptest.Start(t, clip, options).URL() }
	status := func(code int) string {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
	}
	elsewhere := strings.NewReplacer("admin:secret@", "", "127.0.0.1", "localhost").Replace
	var told atomic.Bool
	stranger := serve(t, func(w http.ResponseWriter, r *http.Request) {
		told.Store(told.Load() || r.Header.Get("Authorization")+r.Referer() != "")
		demanding("", sending(assets.GraceHopper))(w, r)
	})
	cases := map[string]error{
		strings.Replace(rtsp(rtsptest.Options{Password: "right"}), "right", "secret", 1):                                         statusError(401),
		rtsp(rtsptest.Options{Password: "secret", Status: 302, Location: elsewhere(rtsp(rtsptest.Options{Password: "secret"}))}): statusError(401),
		withPassword(serve(t, demanding("", redirecting(elsewhere(stranger))))):                                                  statusError(401),
		rtsp(rtsptest.Options{Status: 404}):                             statusError(404),
		rtsp(rtsptest.Options{Status: 500}):                             statusError(500),
		rtsp(rtsptest.Options{Status: 302, Location: "file://" + clip}): errRedirect,
		rtsp(rtsptest.Options{Status: 302, Location: stranger}):         errRedirect,
		status(404):                                                   statusError(404),
		status(502):                                                   statusError(502),
		serve(t, redirecting("file:"+clip)):                           errRedirect,
		serve(t, redirecting("rtsp://"+silent)):                       errRedirect,
		serve(t, redirecting("/again")):                               errRedirect,
		serve(t, sending([]byte("<html>Log in"))):                     errWebPage,
		serve(t, sending([]byte("#EXTM3U\n"+clip))):                   errPlaylist,
		serve(t, sending([]byte("ffconcat version 1.0\nfile "+clip))): errNoStream,
		strings.Replace(status(200), "http", "rtsp", 1):               errProtocol,
		strings.Replace(status(200), "http", "https", 1):              errProtocol,
		"file://" + clip:                                              errScheme,
		"rtsp://127.0.0.1:99999":                                      errAddress,
	}
	closed.Close()
	for _, scheme := range []string{"rtsp", "rtmp", "http"} {
		cases[fmt.Sprintf("%s://%s", scheme, closed.Addr())] = errRefused
		cases[scheme+"://"+silent] = errNoAnswer
		cases[scheme+"://no..name"] = errNoHost // which is refused without asking any server
	}
	var running sync.WaitGroup
	for address, want := range cases {
		running.Go(func() {
			var options DemuxerOptions
			if errors.Is(want, errNoAnswer) {
				options.OpenLimit = time.Second / 4
			}
			_, err := OpenDemuxer(t.Context(), address+"/live/secret?key=secret", options)
			assert.EqualError(t, err, want.Error(), address)
			assert.Equal(t, errors.Is(want, ErrPassword), errors.Is(err, ErrPassword))
		})
	}
	running.Wait()
	assert.False(t, told.Load(), "another host learns neither the password nor the address")
}

func TestSpoiltStreamsEnd(t *testing.T) {
	t.Parallel()
	sideBySide(t, map[string][2]string{
		"H.264": {x264, "a.mkv"}, "H.265": {x265, "a.mkv"}, "FLV": {x265, "a.flv"}, "MPEG-TS": {x264, "a.ts"},
	}, func(t *testing.T, c [2]string) {
		data := read(t, made(t, pattern+tone+c[0]+"-g 5 -c:a aac -b:a 8k", c[1]))
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			seed, _ := strconv.ParseUint(r.URL.RawQuery, 10, 64)
			sending(spoil(rand.New(rand.NewPCG(seed, 1)), data))(w, r)
		})
		for seed := range 100 {
			d, err := OpenDemuxer(t.Context(), fmt.Sprint(address, "/?", seed), DemuxerOptions{Sound: true})
			if err != nil {
				continue
			}
			decoder := NewDecoder(t.Context(), d.Read)
			for last, at := time.Duration(-1), time.Duration(0); err == nil; last = at {
				at, err = decoder.Next()
				require.True(t, err != nil || at > last && at < time.Minute, "copy %d: %v follows %v", seed, at, last)
			}
			decoder.Close()
			d.Close()
		}
	})
}
