package web

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// accessOf returns a context that outlives a request. It ends with the caller's login or token, and when their
// role or their cameras change. A session that goes on after its request must end with it.
func accessOf(r *http.Request) context.Context {
	if c := callerOf(r.Context()); c.access != nil {
		return c.access()
	}
	return context.Background()
}

// endless ends a reply with its caller's access.
func endless(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(accessOf(r), cancel)()
		return handle(w, r.WithContext(ctx))
	}
}

// rights is the same for all requests with one login or token, until that is allowed more or less.
func (c caller) rights() string {
	return fmt.Sprint(c.ID, "/", c.session.ID, "/", c.Role, c.Cameras == nil, c.Cameras)
}

func (s *server) accessFor(c caller, r *http.Request, who audience) context.Context {
	if c.ID == ownToken { // it lasts as long as the server
		return context.Background()
	}
	rights, proof := c.rights(), &http.Request{Header: r.Header.Clone()}
	return s.grants.watch(rights, func() bool {
		now, err := s.identify(proof, who)
		return err == nil && now.rights() == rights
	})
}

// grants has one context for each caller's rights, so streams that come and go add nothing to it. It asks
// the database every second, since the command line can change that.
type grants struct {
	mu      sync.Mutex
	watched map[string]grant
	timer   *time.Timer
}

type grant struct {
	ctx   context.Context
	end   context.CancelFunc
	holds func() bool
}

const grantCheck = time.Second

func (g *grants) watch(rights string, holds func() bool) context.Context {
	g.mu.Lock()
	defer g.mu.Unlock()
	if known, found := g.watched[rights]; found {
		return known.ctx
	}
	if g.timer == nil {
		g.watched, g.timer = map[string]grant{}, time.AfterFunc(grantCheck, g.check)
	} else if len(g.watched) == 0 {
		g.timer.Reset(grantCheck)
	}
	ctx, end := context.WithCancel(context.Background())
	g.watched[rights] = grant{ctx, end, holds}
	return ctx
}

// check ends the grants that no longer hold. None does once the database is closed, and then the timer rests.
func (g *grants) check() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for rights, known := range g.watched {
		if !known.holds() {
			known.end()
			delete(g.watched, rights)
		}
	}
	if len(g.watched) > 0 {
		g.timer.Reset(grantCheck)
	}
}
