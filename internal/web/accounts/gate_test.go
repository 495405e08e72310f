package accounts

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAGuesserIsSlowedAndLocksNobodyElseOut(t *testing.T) {
	t.Parallel()
	now := time.Now()
	g := Gate{now: func() time.Time { return now }}
	guess := func(name, address string) (allowed int) {
		for limits := allowances(Attempt{Name: name, Address: address}, false); g.allow(limits) == nil; allowed++ {
			g.spend(limits)
		}
		return allowed
	}
	assert.Equal(t, 5, guess("ada", "there"))
	assert.Equal(t, TooMany{10}, g.allow(allowances(Attempt{Name: " ADA", Address: "there"}, false)))
	for range 100 {
		now = now.Add(10 * time.Second)
		assert.Equal(t, 1, guess("ada", "there"))
		assert.NoError(t, g.allow(allowances(Attempt{Name: "ada", Address: "here"}, false)))
	}

	now = now.Add(time.Hour)
	byAddresses, byNames := 0, 0
	for i := range 100 {
		byAddresses += guess("ada", strconv.Itoa(i))
		byNames += guess(strconv.Itoa(i), "there")
	}
	assert.Equal(t, []int{30, 20}, []int{byAddresses, byNames})
	assert.NoError(t, g.allow(allowances(Attempt{Name: "ada", Address: "there"}, true)))

	now = now.Add(time.Hour)
	guess("ada", "there")
	assert.Len(t, g.spent, 3, "the rest is forgotten")
}
