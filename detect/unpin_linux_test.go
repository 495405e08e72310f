package detect

import (
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestANetworkMayRunOnAnyCore(t *testing.T) {
	eachDetector(t, func(t *testing.T, d Detector) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		thread, f, done, fewest := syscall.Gettid(), stage(t), make(chan struct{}), make(chan int)
		go func() {
			for least := runtime.NumCPU(); ; {
				var cores unix.CPUSet
				select {
				case <-done:
					fewest <- least
					return
				default:
					if unix.SchedGetaffinity(thread, &cores) == nil {
						least = min(least, cores.Count())
					}
				}
			}
		}()
		for range 3 {
			_, err := d.Detect(f)
			require.NoError(t, err)
		}
		close(done)
		assert.Equal(t, runtime.NumCPU(), <-fewest)
	})
}
