package cameras

import (
	"context"
	"sync"
	"time"

	"facelive/capture"
	"facelive/internal/cameras/ring"
)

// openLimit is how long a network camera may take to answer. Zero is capture's own, and tests shorten it.
var openLimit time.Duration

// pictureLimit is how long a network camera's data may hold no picture.
const pictureLimit = 6 * time.Second

// Packets returns a network camera's latest packets, timed as its frames are, or nil
// while it is not connected. Each connection has a ring of its own, which ends with it.
func (c *Camera) Packets() *ring.Ring { return c.packets.Load() }

// opening reports whether it is too soon to miss a network camera's picture.
func (c *Camera) opening() bool {
	packets := c.Packets()
	return packets == nil || time.Since(packets.Began) < pictureLimit
}

// connection is a network camera as a source. One goroutine only reads its packets
// into a ring, and the decoder follows the ring like any other reader.
type connection struct {
	*capture.Decoder
	stop    context.CancelFunc
	reading sync.WaitGroup
}

func (c *Camera) connect(ctx context.Context, address string) (capture.Source, error) {
	ctx, stop := context.WithCancel(ctx)
	demuxer, err := capture.OpenDemuxer(ctx, address, capture.DemuxerOptions{OpenLimit: openLimit, Sound: c.Settings().KeepsSound()})
	if err != nil {
		stop()
		return nil, err
	}
	packets := ring.New()
	follower := packets.Latest()
	n := &connection{stop: stop, Decoder: capture.NewDecoder(ctx, func() (capture.Unit, error) { return follower.Next(ctx) })}
	n.KeepUp()
	c.packets.Store(packets)
	n.reading.Go(func() {
		defer demuxer.Close()
		defer c.packets.Store(nil)
		packets.Close(c.receive(demuxer, packets))
	})
	return n, nil
}

// receive moves packets onto the camera's time line, from the first keyframe on. It always returns an error.
func (c *Camera) receive(from *capture.Demuxer, to *ring.Ring) error {
	var shift time.Duration
	for started := false; ; {
		u, err := from.Read()
		if err != nil {
			return err
		}
		if !started && u.Key {
			started, shift = true, c.analyst.origin(u.Arrived)-u.DTS
		}
		u.PTS, u.DTS = u.PTS+shift, u.DTS+shift
		to.Put(u)
	}
}

func (n *connection) Close() {
	n.stop()
	n.reading.Wait()
	n.Decoder.Close()
}
