package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"gocv.io/x/gocv"
	"golang.org/x/sys/unix"
)

const (
	webcamAPI    = gocv.VideoCaptureV4L2
	webcamAdvice = "close any other program that uses it, or plug it in again"
)

// capability is struct v4l2_capability of linux/videodev2.h.
type capability struct {
	driver       [16]byte
	card, _      [32]byte
	_, whole, of uint32 // what the whole device can do, and this node of it
	_            [3]uint32
}

const (
	queryCapability                 = 0x80685600
	capturesVideo, capturesPlanes   = 0x1, 0x1000
	capturesMetadata, needsPipeline = 0x800000, 0x20000000
	tellsOfNode                     = 0x80000000
)

var errNoVideo = errors.New("this device gives no video; choose Find cameras in the app, or run `facelive doctor`, to list those that do")

// problem says why a device cannot be read as a webcam.
func (c capability) problem() error {
	can := c.whole
	if can&tellsOfNode != 0 {
		can = c.of
	}
	video := can&(capturesVideo|capturesPlanes) != 0
	switch driver := unix.ByteSliceToString(c.driver[:]); {
	case !video && can&capturesMetadata != 0:
		return fmt.Errorf("this is a webcam's metadata, and its picture is most often at the number before: %w", errNoVideo)
	case !video, slices.Contains([]string{"bcm2835-isp", "pispbe"}, driver): // a Raspberry Pi's image processors
		return errNoVideo
	case can&needsPipeline != 0, slices.Contains([]string{"unicam", "rp1-cfe"}, driver):
		return errors.New("this is a camera module, such as a Raspberry Pi's, which only libcamera can read; " +
			"serve it as RTSP, as MediaMTX does with `source: rpiCamera`, and add that address")
	}
	return nil
}

// inspectDevice does not start the camera, so it works on one that is in use, and lights no lamp.
func inspectDevice(path string) (name string, err error) {
	device, err := os.OpenFile(path, os.O_RDWR|unix.O_NONBLOCK, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, errors.New("the webcam does not open: check that it is plugged in")
	case errors.Is(err, fs.ErrPermission):
		return path, errors.New("the webcam does not open: join the group that owns it, most often video, and log in again")
	case err != nil:
		return path, errors.New("the webcam does not open: " + webcamAdvice)
	}
	defer device.Close()
	var c capability
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, device.Fd(), queryCapability, uintptr(unsafe.Pointer(&c))); errno != 0 {
		return path, errNoVideo
	}
	return unix.ByteSliceToString(c.card[:]), c.problem()
}

func checkWebcam(index int) error {
	_, err := inspectDevice(fmt.Sprint("/dev/video", index))
	return err
}

// Webcams lists the webcams without opening them.
func Webcams() []WebcamInfo { return webcamsIn("/dev", inspectDevice) }

func webcamsIn(dev string, inspect func(path string) (string, error)) (all []WebcamInfo) {
	lasting := map[string]string{}
	links, _ := filepath.Glob(filepath.Join(dev, "v4l/by-id/*")) // the patterns are valid
	for _, link := range links {
		target, _ := filepath.EvalSymlinks(link) // a broken link names no device
		lasting[target] = link
	}
	paths, _ := filepath.Glob(filepath.Join(dev, "video[0-9]*"))
	for _, path := range paths {
		name, err := inspect(path)
		info := WebcamInfo{Name: name, Source: cmp.Or(lasting[path], path)}
		if err != nil {
			info.Problem = err.Error()
		}
		// A module has several nodes of one name.
		repeated := err != nil && slices.ContainsFunc(all, func(other WebcamInfo) bool { return other.Name == name })
		if !errors.Is(err, errNoVideo) && !repeated {
			all = append(all, info)
		}
	}
	return all
}
