package capture

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gocv.io/x/gocv"
	"golang.org/x/sys/unix"
)

func node(driver string, can uint32) (c capability) {
	copy(c.driver[:], driver)
	c.whole, c.of = tellsOfNode|capturesVideo|capturesMetadata, can
	return c
}

func TestOnlyDevicesWithAPictureAreListed(t *testing.T) {
	assert.EqualValues(t, queryCapability>>16&0x3fff, unsafe.Sizeof(capability{}), "the request holds the struct's size")
	dev := t.TempDir()
	nodes := map[string]capability{
		"video0": node("uvcvideo", capturesVideo), "video1": node("uvcvideo", capturesMetadata),
		"video2": node("unicam", capturesVideo), "video3": node("unicam", capturesVideo|needsPipeline), "video14": node("bcm2835-isp", capturesVideo),
	}
	for name := range nodes {
		require.NoError(t, os.WriteFile(filepath.Join(dev, name), nil, 0o600))
	}
	link := filepath.Join(dev, "v4l/by-id/usb-046d_C270-video-index0")
	require.NoError(t, os.MkdirAll(filepath.Dir(link), 0o700))
	require.NoError(t, os.Symlink("../../video0", link))
	all := webcamsIn(dev, func(path string) (string, error) {
		c := nodes[filepath.Base(path)]
		return unix.ByteSliceToString(c.driver[:]), c.problem()
	})
	require.Len(t, all, 2)
	assert.Equal(t, WebcamInfo{Name: "uvcvideo", Source: link}, all[0])
	assert.Contains(t, all[1].Problem, "libcamera")
	assert.ErrorContains(t, nodes["video1"].problem(), "metadata")

	_, err := inspectDevice(filepath.Join(dev, "video9"))
	assert.ErrorContains(t, err, "plugged in")
	_, err = inspectDevice(filepath.Join(dev, "video0"))
	assert.ErrorIs(t, err, errNoVideo)
}

// A file of JPEGs stands in for the device. OpenCV gives them undecoded in the same form.
func TestPaddedJPEGsAreDecodedWithNoWarning(t *testing.T) {
	picture := NewFrame(64, 48)
	fill(picture.Plane(0).Pix, 180)
	jpeg, err := picture.JPEG(90)
	require.NoError(t, err)
	scan := bytes.Index(jpeg, []byte{0xff, 0xda})
	padded := slices.Concat(jpeg[:scan], []byte{0, 0, 0}, jpeg[scan:])
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "webcam.mjpeg"), bytes.Repeat(padded, 5), 0o600))
	device, err := gocv.VideoCaptureFileWithAPIParams(filepath.Join(dir, "webcam.mjpeg"), gocv.VideoCaptureFFmpeg, []gocv.VideoCaptureProperties{gocv.VideoCaptureFormat, -1})
	require.NoError(t, err)
	w := newWebcam(device)
	defer w.Close()

	log, err := os.Create(filepath.Join(dir, "stderr"))
	require.NoError(t, err)
	stderr, err := unix.Dup(2)
	require.NoError(t, err)
	require.NoError(t, unix.Dup3(int(log.Fd()), 2, 0))
	_, errNext := w.Next()
	require.NoError(t, unix.Dup3(stderr, 2, 0))
	require.NoError(t, errNext)
	require.True(t, w.undecoded())
	f, err := w.Frame()
	require.NoError(t, err)
	assert.Equal(t, picture.Bounds(), f.Bounds())
	assert.InDelta(t, 180, f.Pix[0], 3)
	written, err := os.ReadFile(log.Name())
	require.NoError(t, err)
	assert.Empty(t, string(written))
}
