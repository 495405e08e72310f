package capture

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unplug makes reads fail on every open handle of a file, by putting a folder in its place.
func unplug(t *testing.T, name string) {
	folder, err := os.Open(".")
	require.NoError(t, err)
	defer folder.Close()
	handles, _ := filepath.Glob("/proc/self/fd/*")
	for _, handle := range handles {
		if target, _ := os.Readlink(handle); filepath.Base(target) == name {
			number, _ := strconv.Atoi(filepath.Base(handle))
			require.NoError(t, syscall.Dup3(int(folder.Fd()), number, 0))
		}
	}
}

func TestADiskThatFailsIsNoEndOfTheVideo(t *testing.T) {
	workshop(t)
	for _, name := range []string{"a.mp4", "a.mkv", "a.ts", "a.avi"} {
		ffmpeg(t, "-f lavfi -i testsrc=duration=20 -c:v mpeg4 -g 1 -q:v 1 "+name)
		v, err := OpenFile(t.Context(), name)
		require.NoError(t, err)
		for unplug(t, name); err == nil; {
			_, err = v.Next()
		}
		assert.ErrorContains(t, err, "could not be read to its end", name)
		v.Close()
	}
}
