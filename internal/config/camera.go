package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"facelive/detect"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

// Camera is described in [Sample]. Its JSON has the same keys.
type Camera struct {
	Name      string            `json:"name"`
	Source    string            `json:"source"`
	Substream string            `json:"substream"`
	Username  string            `json:"username"`
	Password  string            `json:"password,omitempty"`
	Loop      bool              `json:"-"`
	MinFace   uint16            `json:"min_face" yaml:"min_face"`
	Watch     Areas             `json:"watch"`
	Ignore    Areas             `json:"ignore"`
	Paused    bool              `json:"paused,omitempty"`
	Rotate    pipeline.Rotation `json:"rotate"`
	// These may be empty; [Config.Complete] fills them in.
	Role       Role                 `json:"role,omitempty"`
	Strictness recognize.Strictness `json:"strictness,omitempty"`
	Blur       overlay.Blur         `json:"blur,omitempty"`
	Clips      *bool                `json:"clips,omitempty"`
	ClipSound  *bool                `json:"clip_sound,omitempty" yaml:"clip_sound"`

	Origin Origin `json:"-" yaml:"-"`
}

// Origin says where a camera was set up.
type Origin string

// The origins.
const (
	FromFile        Origin = "file"
	FromCommandLine Origin = "command_line"
	FromApp         Origin = "app"
	Guest           Origin = "guest" // it came with its sender, and goes with it
)

// Kind is what sort of source a camera has.
type Kind string

// The kinds of source.
const (
	Webcam  Kind = "webcam"
	Network Kind = "network"
	File    Kind = "file"
	Sender  Kind = "sender"
)

// Whip is the source of a camera that waits for a sender.
const Whip = "whip"

var (
	webcamSource = regexp.MustCompile(`^((/dev/video)?\d{1,3}|/dev/v4l/by-(id|path)/[^/]+)$`)
	cameraName   = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.-]{0,63}$`)
)

// Kind tells the kind from the source.
func (c Camera) Kind() Kind {
	switch {
	case webcamSource.MatchString(c.Source):
		return Webcam
	case strings.Contains(c.Source, "://"):
		return Network
	case strings.EqualFold(c.Source, Whip):
		return Sender
	}
	return File
}

// KeepsClips is meaningful once the camera is complete.
func (c Camera) KeepsClips() bool { return c.Clips != nil && *c.Clips }

// KeepsSound is like [Camera.KeepsClips].
func (c Camera) KeepsSound() bool { return c.KeepsClips() && c.ClipSound != nil && *c.ClipSound }

// Limits returns which faces the camera wants.
func (c Camera) Limits() detect.Limits {
	return detect.Limits{MinFace: float64(c.MinFace), Inside: c.Watch.polygons(), Outside: c.Ignore.polygons()}
}

// ParseCamera reads [NAME=]SOURCE. An equals sign in an address, or in the name of
// a file that exists, is part of it.
func ParseCamera(argument string) Camera {
	name, source, named := strings.Cut(argument, "=")
	if _, err := os.Stat(argument); err == nil || !named || strings.ContainsAny(name, ":/@") {
		return Camera{Source: argument, Origin: FromCommandLine}
	}
	return Camera{Name: name, Source: source, Origin: FromCommandLine}
}

// CameraName returns a name in composed form, or says why it cannot be one.
func CameraName(name string) (string, error) {
	name = norm.NFC.String(name)
	if !cameraName.MatchString(name) {
		return "", errors.New("a camera's name is up to 64 letters, digits, spaces, dots, dashes and underscores, and starts with a letter or a digit")
	}
	return name, nil
}

// MostCameras is the limit for one server.
const MostCameras = 256

func checkCameras(cameras []Camera) error {
	if len(cameras) > MostCameras {
		return Mistake{"cameras", fmt.Sprintf("there are %d cameras, and the limit is %d", len(cameras), MostCameras)}
	}
	for i := range cameras {
		if m, wrong := errors.AsType[Mistake](cameras[i].Check(cameras[:i])); wrong {
			return Mistake{fmt.Sprintf("cameras.%d.%s", i, m.Place), fmt.Sprintf("camera %d: %s", i+1, m.Advice)}
		}
	}
	return nil
}

var schemes = []string{"rtsp", "rtsps", "rtmp", "rtmps", "http", "https"}

// Check tidies a camera's settings, and returns a [Mistake] if it cannot run beside the others.
func (c *Camera) Check(others []Camera) (err error) {
	if c.Name != "" {
		c.Name, err = CameraName(c.Name)
		if err != nil {
			return Mistake{"name", err.Error()}
		}
		if hasName(others, c.Name) {
			return Mistake{"name", fmt.Sprintf("two cameras are called %q", c.Name)}
		}
	}
	c.Source = strings.TrimSpace(c.Source)
	scheme, _, _ := strings.Cut(strings.ToLower(c.Source), "://")
	c.Substream = strings.TrimSpace(c.Substream)
	subScheme, _, _ := strings.Cut(strings.ToLower(c.Substream), "://")
	c.Role = Role(strings.ToLower(string(c.Role)))
	switch {
	case c.Role != "" && c.Role != WatchRole && c.Role != KioskRole:
		return Mistake{"role", "role should be watch or kiosk"}
	case c.Role == KioskRole && slices.ContainsFunc(others, func(other Camera) bool { return other.Role == KioskRole }):
		return Mistake{"role", "a kiosk takes one camera at most"}
	case c.Strictness != "" && !tidyStrictness(&c.Strictness):
		return Mistake{"strictness", errStrictness.Error()}
	case c.Rotate != "" && !slices.Contains(pipeline.Rotations, c.Rotate):
		return Mistake{"rotate", "rotate should be " + valueAdvice["pipeline.Rotation"]}
	case c.Substream != "" && (c.Kind() != Network || !slices.Contains(schemes, subScheme)):
		return Mistake{"substream", "substream should be another address of a network camera, such as rtsp://192.0.2.10/sub"}
	case c.Source == "":
		return Mistake{"source", "it has no source"}
	case c.Kind() == Network && !slices.Contains(schemes, scheme):
		return Mistake{"source", "an address must start with rtsp://, rtsps://, rtmp://, rtmps://, http:// or https://"}
	}
	return cmp.Or(c.Watch.check("watch"), c.Ignore.check("ignore"))
}

func hasName(cameras []Camera, name string) bool {
	return slices.ContainsFunc(cameras, func(c Camera) bool { return c.Name == name })
}

func nameCameras(cameras []Camera) {
	for i := range cameras {
		c := &cameras[i]
		base := c.defaultName()
		for n, name := 2, base; c.Name == ""; n++ {
			if !hasName(cameras, name) {
				c.Name = name
			}
			name = fmt.Sprintf("%.60s-%d", base, n) // within a name's length
		}
	}
}

// defaultName takes nothing from an address, not even from a mistyped one.
func (c Camera) defaultName() string {
	switch c.Kind() {
	case Webcam:
		return "webcam"
	case File:
		_, missing := os.Stat(c.Source)
		base := filepath.Base(c.Source)
		if name, err := CameraName(strings.TrimSuffix(base, filepath.Ext(base))); missing == nil && err == nil {
			return name
		}
	}
	return "camera"
}
