package capture

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

const frameInterval = 40 * time.Millisecond

func same(sent time.Duration) time.Duration { return sent }

// paused holds frames up for 1.5 s in every minute.
func paused(sent time.Duration) time.Duration {
	if into := sent%time.Minute - 11*time.Second; into >= 0 && into < 1500*time.Millisecond {
		return sent - into + 1500*time.Millisecond
	}
	return sent
}

func TestDelayNeverBuildsUp(t *testing.T) {
	const frames = 90000 // an hour
	for name, c := range map[string]struct {
		decoding              time.Duration
		arrival               func(sent time.Duration) time.Duration
		keyEvery, mostDropped int
	}{
		"keeping up":                 {frameInterval / 2, same, 50, 0},
		"a slow decoder":             {frameInterval * 3 / 2, same, 50, frames * 6 / 10},
		"slow, with few keyframes":   {frameInterval * 3 / 2, same, 250, frames * 8 / 10},
		"slow, with only keyframes":  {frameInterval * 3 / 2, same, 1, frames * 4 / 10},
		"a little slow":              {frameInterval * 21 / 20, same, 50, frames / 4},
		"pauses":                     {frameInterval / 10, paused, 250, 0},
		"pauses, and a busy decoder": {frameInterval * 9 / 10, paused, 250, 0},
	} {
		var b backlog
		var now, worst time.Duration
		var dropped int
		for i := range frames {
			sent, origin := time.Duration(i)*frameInterval, time.Unix(0, 0)
			arrived := c.arrival(sent)
			now = max(now, arrived)
			if b.drop(Unit{DTS: sent, Key: i%c.keyEvery == 0, Arrived: origin.Add(arrived)}, origin.Add(now)) {
				dropped++
			} else {
				worst = max(worst, now-arrived)
				now += c.decoding
			}
		}
		assert.Less(t, worst, 1500*time.Millisecond, name)
		assert.LessOrEqual(t, dropped, c.mostDropped, name)
	}
}

func TestTimesFollowStampsAsFarAsTheyAreRight(t *testing.T) {
	for name, c := range map[string]struct {
		stamp, arrival func(sent time.Duration) time.Duration
		mostWrong      time.Duration
	}{
		"pauses":           {same, paused, 0},
		"a cached start":   {same, func(s time.Duration) time.Duration { return max(s-5*time.Second, 0) }, 0},
		"stamps that wrap": {func(s time.Duration) time.Duration { return s % (4 * time.Minute) }, same, 0},
		"stamps that leap": {func(s time.Duration) time.Duration { return s + s/time.Minute*3*time.Second }, same, 0},
		"stamps that stay": {func(time.Duration) time.Duration { return 7 }, same, 0},
		"a slow clock":     {func(s time.Duration) time.Duration { return s - s/100 }, same, 350 * time.Millisecond},
		"the wrong rate":   {func(s time.Duration) time.Duration { return s * 6 / 5 }, same, time.Second},
	} {
		var line timeline
		var worst time.Duration
		for sent := time.Duration(0); sent < 10*time.Minute; sent += frameInterval {
			worst = max(worst, (line.tick(c.stamp(sent), true, c.arrival(sent)) - sent).Abs())
		}
		assert.LessOrEqual(t, worst, c.mostWrong, name)
	}
}
