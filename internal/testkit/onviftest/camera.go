// Package onviftest is an ONVIF camera on loopback. Like many real ones, it reports a host that is not its own.
package onviftest

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/icholy/digest"
	"github.com/stretchr/testify/require"
)

// Profile is one of a camera's streams.
type Profile struct {
	Name, Source, Codec string
	Width, Height       int
}

// Options are a camera's settings. All may be left out.
type Options struct {
	Profiles []Profile
	// Password is demanded of the user admin: in a UsernameToken, or with HTTPDigest in that.
	Password   string
	HTTPDigest bool
	// Skew is how far its clock is ahead.
	Skew time.Duration
	// Old means that it has neither GetServices nor Media2.
	Old bool
	// Reports is the host and port that it gives for its media services, in place of its stale own.
	Reports string
}

// Camera runs until its test ends.
type Camera struct {
	// Discovery is where it answers probes.
	Discovery netip.AddrPort
	// Host has the port of its services, and Address is that of its device service.
	Host, Address string
	// Probes and Refusals count the probes that it heard, and the calls with a wrong password.
	Probes, Refusals atomic.Int32

	options Options
}

const (
	envelope = `<?xml version="1.0" encoding="UTF-8"?><e:Envelope xmlns:e="http://www.w3.org/2003/05/soap-envelope" xmlns:tt="http://www.onvif.org/ver10/schema"><e:Body>%s</e:Body></e:Envelope>`
	fault    = `<e:Fault><e:Code><e:Value>e:Sender</e:Value><e:Subcode><e:Value>ter:%s</e:Value></e:Subcode></e:Code></e:Fault>`
	device   = "http://www.onvif.org/ver10/device/wsdl"
	media    = "http://www.onvif.org/ver10/media/wsdl"
	media2   = "http://www.onvif.org/ver20/media/wsdl"
)

// Start serves on free ports.
func Start(t testing.TB, options Options) *Camera {
	t.Helper()
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	c := &Camera{options: options, Discovery: netip.MustParseAddrPort(socket.LocalAddr().String())}
	server := httptest.NewUnstartedServer(http.HandlerFunc(c.serve))
	c.Host = server.Listener.Addr().String()
	c.Address = "http://" + c.Host + "/onvif/device_service"
	if options.Reports == "" {
		c.options.Reports = Stale(c.Host)
	}
	server.Start()
	var answering sync.WaitGroup
	answering.Go(func() { c.answerProbes(socket) })
	t.Cleanup(func() {
		socket.Close()
		server.Close()
		answering.Wait()
	})
	return c
}

// Stale returns an address with loopback under another name, so that a client that believes it shows, and still goes nowhere else.
func Stale(address string) string { return strings.Replace(address, "127.0.0.1", "localhost", 1) }

func (c *Camera) answerProbes(socket *net.UDPConn) {
	match := fmt.Sprintf(envelope, `<ProbeMatches xmlns="http://schemas.xmlsoap.org/ws/2005/04/discovery"><ProbeMatch><Types>dn:NetworkVideoTransmitter</Types>`+
		`<Scopes>onvif://www.onvif.org/hardware/C-100 onvif://www.onvif.org/name/Front%20door</Scopes><XAddrs>`+Stale(c.Address)+`</XAddrs></ProbeMatch></ProbeMatches>`)
	for packet := make([]byte, 1<<16); ; {
		n, from, err := socket.ReadFromUDP(packet)
		if err != nil {
			return
		}
		var probe struct {
			Types string `xml:"Body>Probe>Types"`
		}
		if xml.Unmarshal(packet[:n], &probe) == nil && strings.HasSuffix(probe.Types, ":NetworkVideoTransmitter") {
			c.Probes.Add(1)
			_, _ = socket.WriteToUDP([]byte(match), from) // the asker may have gone
		}
	}
}

type request struct {
	Token struct{ Username, Password, Nonce, Created string } `xml:"Header>Security>UsernameToken"`
	Body  struct {
		Call call `xml:",any"`
	}
}

type call struct {
	XMLName            xml.Name
	ProfileToken, Type string
}

func (c *Camera) serve(w http.ResponseWriter, r *http.Request) {
	var asked request
	if xml.NewDecoder(r.Body).Decode(&asked) != nil {
		http.NotFound(w, r)
		return
	}
	name := asked.Body.Call.XMLName
	open := c.options.Password == "" || name.Local == "GetSystemDateAndTime"
	answer, paths := c.answer(asked.Body.Call), map[string]string{device: "/onvif/device_service", media: "/onvif/media", media2: "/onvif/media2"}
	switch {
	case !open && c.options.HTTPDigest && !c.hasDigest(r):
		w.Header().Set("WWW-Authenticate", challenge.String())
		w.WriteHeader(http.StatusUnauthorized)
	case !open && !c.options.HTTPDigest && !c.hasToken(asked):
		c.Refusals.Add(1)
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, envelope, fmt.Sprintf(fault, "NotAuthorized"))
	case answer == "" || r.URL.Path != paths[name.Space] || r.Host != c.Host:
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, envelope, fmt.Sprintf(fault, "ActionNotSupported"))
	default:
		fmt.Fprintf(w, envelope, fmt.Sprintf("<%sResponse xmlns=%q>%s</%[1]sResponse>", name.Local, name.Space, answer))
	}
}

var challenge = &digest.Challenge{Realm: "camera", Nonce: "c0ffee", QOP: []string{"auth"}}

func (c *Camera) hasDigest(r *http.Request) bool {
	given, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	if err != nil {
		return false
	}
	right, err := digest.Digest(challenge, digest.Options{Method: r.Method, URI: r.RequestURI, Count: given.Nc, Cnonce: given.Cnonce, Username: "admin", Password: c.options.Password})
	if err != nil || right.Response != given.Response {
		c.Refusals.Add(1)
		return false
	}
	return true
}

func (c *Camera) hasToken(r request) bool {
	nonce, _ := base64.StdEncoding.DecodeString(r.Token.Nonce)
	created, _ := time.Parse(time.RFC3339, r.Token.Created)
	sum := sha1.Sum([]byte(string(nonce) + r.Token.Created + c.options.Password))
	return r.Token.Username == "admin" && r.Token.Password == base64.StdEncoding.EncodeToString(sum[:]) && (time.Until(created)-c.options.Skew).Abs() < time.Minute
}

// answer is empty for what the camera cannot do.
func (c *Camera) answer(asked call) (answer string) {
	base, isMedia2 := "http://"+c.options.Reports+"/onvif/", asked.XMLName.Space == media2
	switch asked.XMLName.Local {
	case "GetSystemDateAndTime":
		now := time.Now().Add(c.options.Skew).UTC()
		return fmt.Sprintf("<SystemDateAndTime><tt:UTCDateTime><tt:Time><tt:Hour>%d</tt:Hour><tt:Minute>%d</tt:Minute><tt:Second>%d</tt:Second></tt:Time>"+
			"<tt:Date><tt:Year>%d</tt:Year><tt:Month>%d</tt:Month><tt:Day>%d</tt:Day></tt:Date></tt:UTCDateTime></SystemDateAndTime>",
			now.Hour(), now.Minute(), now.Second(), now.Year(), now.Month(), now.Day())
	case "GetServices":
		const service = "<Service><Namespace>%s</Namespace><XAddr>%s</XAddr></Service>"
		if !c.options.Old {
			return fmt.Sprintf(service+service, media, base+"media", media2, base+"media2")
		}
	case "GetCapabilities":
		return "<Capabilities><tt:Media><tt:XAddr>" + base + "media</tt:XAddr></tt:Media></Capabilities>"
	case "GetProfiles":
		for i, p := range c.options.Profiles {
			video := fmt.Sprintf("<tt:Encoding>%s</tt:Encoding><tt:Resolution><tt:Width>%d</tt:Width><tt:Height>%d</tt:Height></tt:Resolution>", p.Codec, p.Width, p.Height)
			switch {
			case isMedia2 && asked.Type == "":
				video = ""
			case isMedia2:
				video = "<Configurations><VideoEncoder>" + video + "</VideoEncoder></Configurations>"
			case p.Codec == "H265":
				continue
			default:
				video = "<tt:VideoEncoderConfiguration>" + video + "</tt:VideoEncoderConfiguration>"
			}
			answer += fmt.Sprintf(`<Profiles token="%d"><tt:Name>%s</tt:Name>%s</Profiles>`, i, html.EscapeString(p.Name), video)
		}
	case "GetStreamUri":
		if i, err := strconv.Atoi(asked.ProfileToken); err == nil {
			answer = "<Uri>" + html.EscapeString(Stale(c.options.Profiles[i].Source)) + "</Uri>"
		}
		if !isMedia2 {
			return "<MediaUri>" + answer + "</MediaUri>"
		}
	}
	return answer
}
