package accounts

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"facelive/internal/store"
)

// ErrWrong does not say which of the two is wrong.
var ErrWrong = errors.New("the name or the password is wrong")

// TooMany refuses an attempt without looking at it.
type TooMany struct{ Seconds int }

func (t TooMany) Error() string {
	return fmt.Sprintf("there have been too many wrong passwords; try again in %d s", t.Seconds)
}

// Attempt is one try at a password.
type Attempt struct {
	Name, Password string
	// Address is where it comes from, and Mark what [Mark] gave its browser at an earlier login, if anything.
	Address, Mark string
}

// Mark shows that a browser has known a user's password. It opens nothing, but such a browser has an allowance
// of its own, which a guesser at the same address, as behind a proxy, cannot use up.
// See OWASP's "Slow Down Online Guessing Attacks with Device Cookies".
func Mark(user store.Account) string {
	mac := hmac.New(sha256.New, []byte(user.Hash))
	mac.Write([]byte(user.ID))
	return hex.EncodeToString(mac.Sum(nil))
}

// allowance is a number of wrong passwords at once, and then one every so often.
type allowance struct {
	key   [3]string
	burst int
	every time.Duration
}

// allowances are such that one address cannot use up a name's, which would lock its user out elsewhere.
func allowances(a Attempt, marked bool) []allowance {
	name, _ := store.CleanName(a.Name) // all that is no name shares one
	name = store.NameKey(name)
	if marked {
		return []allowance{{[3]string{name, "", "marked"}, 5, 10 * time.Second}}
	}
	return []allowance{
		{[3]string{name, a.Address, "pair"}, 5, 10 * time.Second},
		{[3]string{"", a.Address, "address"}, 20, 3 * time.Second},
		{[3]string{name, "", "name"}, 30, 2 * time.Second},
	}
}

// Gate checks passwords, one at a time, and limits the wrong ones. Its zero value is ready.
type Gate struct {
	waiting  atomic.Int32
	checking sync.Mutex
	rested   time.Time // under checking: when the next may start

	mu    sync.Mutex
	spent map[[3]string]*rate.Limiter
	now   func() time.Time // for tests
}

// Check returns the user, [ErrWrong] or [TooMany].
func (g *Gate) Check(s *store.Store, a Attempt) (store.Account, error) {
	const mostWaiting = 8
	user, err := s.UserNamed(a.Name)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return store.Account{}, err
	}
	marked := hmac.Equal([]byte(a.Mark), []byte(Mark(user))) && err == nil
	limits := allowances(a, marked)
	if err := g.allow(limits); err != nil {
		return store.Account{}, err
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > mostWaiting && !marked {
		return store.Account{}, TooMany{1}
	}
	g.checking.Lock()
	defer g.checking.Unlock()
	if err := g.allow(limits); err != nil { // those ahead may have used it up
		return store.Account{}, err
	}
	time.Sleep(time.Until(g.rested))
	began := time.Now()
	if matches(user.Hash, a.Password) {
		return user, nil
	}
	g.rested = time.Now().Add(time.Since(began)) // so guessing takes half a core at most
	g.spend(limits)
	return store.Account{}, ErrWrong
}

func (g *Gate) clock() time.Time {
	if g.now != nil {
		return g.now()
	}
	return time.Now()
}

func (g *Gate) allow(limits []allowance) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	seconds := 0.0
	for _, limit := range limits {
		if limiter := g.spent[limit.key]; limiter != nil {
			seconds = max(seconds, (1-limiter.TokensAt(g.clock()))*limit.every.Seconds())
		}
	}
	if seconds > 0 {
		return TooMany{int(math.Ceil(seconds))}
	}
	return nil
}

// spend forgets the allowances that are whole again, which bounds the memory.
func (g *Gate) spend(limits []allowance) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.clock()
	if g.spent == nil {
		g.spent = map[[3]string]*rate.Limiter{}
	}
	maps.DeleteFunc(g.spent, func(_ [3]string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(l.Burst()) })
	for _, limit := range limits {
		if g.spent[limit.key] == nil {
			g.spent[limit.key] = rate.NewLimiter(rate.Every(limit.every), limit.burst)
		}
		g.spent[limit.key].ReserveN(now, 1)
	}
}
