package live

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOverloadIsReportedOnceEachWay(t *testing.T) {
	var l load
	now := time.Unix(1, 0)
	l.look(now, 0)
	// period analyses one frame in so many, of ten a second.
	period := func(every float64) (changes int) {
		for taken := 0.0; taken < 50; taken++ {
			now = now.Add(100 * time.Millisecond)
			if l.due++; int((taken+1)/every) > int(taken/every) || taken == 49 {
				if l.look(now, 80*time.Millisecond) {
					changes++
				}
			}
		}
		return changes
	}
	assert.Zero(t, period(1))
	assert.Equal(t, 1, period(5))
	assert.Equal(t, load{since: now, rate: 2, delay: 80 * time.Millisecond, overloaded: true}, l)
	assert.Zero(t, period(1.4), "not quite recovered")
	assert.Equal(t, 1, period(1))
	assert.False(t, l.overloaded)
}
