package onvif

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Stream is one of a camera's profiles.
type Stream struct {
	Name string `json:"name"`
	// Source has no user. Where the camera wrote the password as a parameter, it has ***.
	Source string `json:"source"`
	Codec  string `json:"codec,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
}

// ErrAddress means that an address cannot be a camera's.
var ErrAddress = errors.New("give the camera's host, such as 192.0.2.10 or 192.0.2.10:8000, with its user and password in their own fields")

// The namespaces of the services. Only Media2 can describe H.265.
const (
	device = "http://www.onvif.org/ver10/device/wsdl"
	media  = "http://www.onvif.org/ver10/media/wsdl"
	media2 = "http://www.onvif.org/ver20/media/wsdl"
)

const (
	allTime      = 30 * time.Second
	mostProfiles = 64 // a recorder has two or three for each channel
)

// Streams returns a camera's streams, the largest first. The address is its host, or that of its device service.
func Streams(ctx context.Context, address, username, password string) ([]Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, allTime)
	defer cancel()
	u, err := deviceService(address)
	if err != nil {
		return nil, err
	}
	s := &session{device: u}
	if err := s.readClock(ctx); isSilence(err) { // anybody may ask the time, and a camera that will not tell may yet have it right
		return nil, err
	}
	s.username, s.password = username, password
	services, err := s.services(ctx)
	if err != nil {
		return nil, err
	}
	for _, namespace := range []string{media2, media} {
		if services[namespace] == nil || isFinal(err) {
			continue
		}
		var streams []Stream
		if streams, err = s.streams(ctx, services[namespace], namespace); len(streams) > 0 {
			slices.SortStableFunc(streams, func(a, b Stream) int { return cmp.Compare(b.Width*b.Height, a.Width*a.Height) })
			return streams, nil
		}
	}
	return nil, cmp.Or(err, errors.New("the camera lists no video stream; give its rtsp:// address instead"))
}

func isSilence(err error) bool {
	_, ok := errors.AsType[silence](err)
	return ok
}

// isFinal reports whether to ask no more. A few wrong passwords lock some cameras.
func isFinal(err error) bool { return isSilence(err) || errors.Is(err, ErrPassword) }

func deviceService(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || !isHTTP(u) || strings.Contains(address, "@") {
		return nil, ErrAddress
	}
	if u.Path == "" || u.Path == "/" {
		u.Path = "/onvif/device_service"
	}
	return u, nil
}

func (s *session) readClock(ctx context.Context) error {
	var answer struct {
		UTC struct {
			Date struct{ Year, Month, Day int }
			Time struct{ Hour, Minute, Second int }
		} `xml:"Body>GetSystemDateAndTimeResponse>SystemDateAndTime>UTCDateTime"`
	}
	err := s.call(ctx, s.device, device, "GetSystemDateAndTime", "", &answer)
	if d, t := answer.UTC.Date, answer.UTC.Time; d.Year > 0 {
		s.skew = time.Until(time.Date(d.Year, time.Month(d.Month), d.Day, t.Hour, t.Minute, t.Second, 0, time.UTC))
	}
	return err
}

// services returns the camera's services by their namespaces.
func (s *session) services(ctx context.Context) (map[string]*url.URL, error) {
	var answer struct {
		Services []struct{ Namespace, XAddr string } `xml:"Body>GetServicesResponse>Service"`
		Media    string                              `xml:"Body>GetCapabilitiesResponse>Capabilities>Media>XAddr"`
	}
	err := s.call(ctx, s.device, device, "GetServices", element("IncludeCapability", "false"), &answer)
	services := map[string]*url.URL{}
	for _, service := range answer.Services {
		services[strings.TrimSpace(service.Namespace)] = s.service(service.XAddr)
	}
	if services[media] == nil && services[media2] == nil && !isFinal(err) { // as on older cameras
		err = s.call(ctx, s.device, device, "GetCapabilities", element("Category", "Media"), &answer)
		services[media] = s.service(answer.Media)
	}
	return services, err
}

// service returns a reported address on the camera's own host, or nil. A port counts only where the rest is right.
func (s *session) service(reported string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(reported))
	if err != nil || !isHTTP(u) {
		return nil
	}
	if u.User = nil; u.Scheme != s.device.Scheme || u.Hostname() != s.device.Hostname() {
		u.Scheme, u.Host = s.device.Scheme, s.device.Host
	}
	return u
}

type encoder struct {
	Encoding   string
	Resolution struct{ Width, Height int }
}

// streams leaves out a profile that fails, and returns the last failure.
func (s *session) streams(ctx context.Context, service *url.URL, namespace string) (streams []Stream, failure error) {
	var answer struct {
		Profiles []struct {
			Token  string `xml:"token,attr"`
			Name   string
			Media  encoder `xml:"VideoEncoderConfiguration"`
			Media2 encoder `xml:"Configurations>VideoEncoder"`
		} `xml:"Body>GetProfilesResponse>Profiles"`
	}
	arguments := ""
	if namespace == media2 {
		arguments = element("Type", "VideoEncoder")
	}
	if err := s.call(ctx, service, namespace, "GetProfiles", arguments, &answer); err != nil {
		return nil, err
	}
	for _, p := range answer.Profiles[:min(len(answer.Profiles), mostProfiles)] {
		if isFinal(failure) {
			break
		}
		source, err := s.source(ctx, service, namespace, p.Token)
		if err != nil {
			failure = err
			continue
		}
		video := cmp.Or(p.Media2, p.Media)
		streams = append(streams, Stream{short(cmp.Or(p.Name, p.Token)), source, short(video.Encoding), video.Resolution.Width, video.Resolution.Height})
	}
	return streams, failure
}

func (s *session) source(ctx context.Context, service *url.URL, namespace, profile string) (string, error) {
	var answer struct {
		Media  string `xml:"Body>GetStreamUriResponse>MediaUri>Uri"`
		Media2 string `xml:"Body>GetStreamUriResponse>Uri"`
	}
	const schema = `xmlns="http://www.onvif.org/ver10/schema"`
	setup := `<StreamSetup><Stream ` + schema + `>RTP-Unicast</Stream><Transport ` + schema + `><Protocol>RTSP</Protocol></Transport></StreamSetup>`
	if namespace == media2 {
		setup = element("Protocol", "RTSP")
	}
	if err := s.call(ctx, service, namespace, "GetStreamUri", setup+element("ProfileToken", profile), &answer); err != nil {
		return "", err
	}
	const longest = 2048
	reported := strings.TrimSpace(cmp.Or(answer.Media2, answer.Media))
	u, err := url.Parse(reported)
	if err != nil || len(reported) > longest || u.Scheme != "rtsp" && u.Scheme != "rtsps" && !isHTTP(u) {
		return "", errors.New("the camera gives an address that is not a stream's; give its rtsp:// address instead")
	}
	source := onHost(u, s.device.Hostname()).String()
	if s.password == "" {
		return source, nil
	}
	return strings.NewReplacer("="+url.QueryEscape(s.password), "=***", "="+url.PathEscape(s.password), "=***", "="+s.password, "=***").Replace(source), nil
}
