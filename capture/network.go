package capture

import (
	"context"
	"sync"
)

// OpenNetwork opens a camera's address, as [OpenDemuxer] does, and decodes it. A read ends
// at once when ctx does, and fails when the camera stalls. Frames that have waited too
// long are left out, as by [Decoder.KeepUp].
func OpenNetwork(ctx context.Context, address string) (*Video, error) {
	reading, cancel := context.WithCancel(ctx)
	d, err := OpenDemuxer(reading, address, DemuxerOptions{})
	if err != nil {
		cancel()
		return nil, err
	}
	v := newLiveVideo(ctx, d.Read)
	var running sync.WaitGroup
	v.live.release = func() {
		cancel()
		running.Wait()
		d.Close()
	}
	if d.in != nil {
		v.describe(d.in, d.video.from)
	}
	if err := v.live.start(v, d.queue[0].Stream); err != nil {
		v.Close()
		return nil, err
	}
	if !d.recorded {
		v.live.next, v.live.backlog = readAhead(reading, d, &running), new(backlog)
	}
	return v, nil
}

// readAhead reads units as they arrive, so that it shows how long they wait.
func readAhead(ctx context.Context, d *Demuxer, running *sync.WaitGroup) func() (Unit, error) {
	units := make(chan Unit, 256)
	var failure error
	running.Go(func() {
		defer close(units)
		for failure == nil {
			var u Unit
			if u, failure = d.Read(); failure == nil {
				select {
				case units <- u:
				case <-ctx.Done():
					failure = ctx.Err()
				}
			}
		}
	})
	return func() (Unit, error) {
		if u, open := <-units; open {
			return u, nil
		}
		return Unit{}, failure
	}
}
