package capture

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestClock(t *testing.T) {
	const none = -1
	for name, c := range map[string]struct{ stamps, want []time.Duration }{ // in milliseconds
		"starts at zero":     {[]time.Duration{5000, 5040, 5100}, []time.Duration{0, 40, 100}},
		"time-lapse":         {[]time.Duration{0, 60000, 120000}, []time.Duration{0, 60000, 120000}},
		"no stamps":          {[]time.Duration{none, none, none}, []time.Duration{0, 40, 80}},
		"one stamp missing":  {[]time.Duration{100, none, 180}, []time.Duration{0, 40, 80}},
		"repeated":           {[]time.Duration{0, 0, 0, 40}, []time.Duration{0, 1, 2, 40}},
		"out of order":       {[]time.Duration{0, 80, 40, 120}, []time.Duration{0, 80, 81, 120}},
		"recordings, joined": {[]time.Duration{1000, 9000, 1000, 1100}, []time.Duration{0, 8000, 8040, 8140}},
	} {
		var clock clock
		for i, stamp := range c.stamps {
			assert.Equal(t, c.want[i]*time.Millisecond, clock.tick(stamp*time.Millisecond, stamp != none, 40*time.Millisecond), name)
		}
	}
}
