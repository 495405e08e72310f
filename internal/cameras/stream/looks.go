package stream

import (
	"slices"
	"sync"
	"time"
)

// looks keeps the marks of the latest analysed frames, while anybody gets the original.
type looks struct {
	mutex     sync.Mutex
	followers int
	latest    []Marks // oldest first
}

// Look hands over the marks of a frame that has been analysed, and never blocks.
func (b *Broadcast) Look(m Marks) {
	const kept = 32
	l := &b.looks
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.followers > 0 {
		l.latest = append(l.latest[max(len(l.latest)+1-kept, 0):], m)
	}
}

// Passing returns how many viewers get the original. They need no frame decoded, and are not among [Broadcast.Viewers].
func (b *Broadcast) Passing() int {
	b.looks.mutex.Lock()
	defer b.looks.mutex.Unlock()
	return b.looks.followers
}

func (l *looks) follow() (stop func()) {
	add := func(n int) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if l.followers += n; l.followers == 0 {
			l.latest = nil
		}
	}
	add(1)
	return func() { add(-1) }
}

func (l *looks) after(at time.Duration) []Marks {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(l.latest), func(m Marks) bool { return m.Time <= at })
}

// awaited reports whether faces were in view just before a time, and no look tells yet where they went.
func (l *looks) awaited(at time.Duration) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.latest) == 0 {
		return false
	}
	last := l.latest[len(l.latest)-1]
	return len(last.Faces) > 0 && last.Time < at && at-last.Time < time.Second
}
