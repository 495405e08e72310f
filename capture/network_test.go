package capture

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestDelayNeverBuildsUp(t *testing.T) {
	const frames, interval, keyEvery = 90000, 40 * time.Millisecond, 50 // an hour
	same := func(sent time.Duration) time.Duration { return sent }
	for name, c := range map[string]struct {
		decoding    time.Duration
		stamp       func(sent time.Duration) time.Duration
		mostDropped int
	}{
		"keeping up":       {interval / 2, same, 0},
		"a slow decoder":   {interval * 3 / 2, same, frames * 6 / 10},
		"a little slow":    {interval * 21 / 20, same, frames / 4},
		"a slow clock":     {interval / 2, func(sent time.Duration) time.Duration { return sent - sent/1000 }, 0},
		"stamps that wrap": {interval / 2, func(sent time.Duration) time.Duration { return sent % (40 * time.Minute) }, 3 * keyEvery},
	} {
		var b backlog
		var now, worst time.Duration
		var dropped int
		for i := range frames {
			sent := time.Duration(i) * interval
			now = max(now, sent)
			worst = max(worst, now-sent)
			if b.drop(now, c.stamp(sent), i%keyEvery == 0) {
				dropped++
			} else {
				now += c.decoding
			}
		}
		assert.Less(t, worst, 1500*time.Millisecond, name)
		assert.LessOrEqual(t, dropped, c.mostDropped, name)
	}
}
