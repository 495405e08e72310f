package kiosk

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/crypto/bcrypt"

	"facelive/internal/kiosk/attendance"
	"facelive/internal/people"
	"facelive/internal/store"
)

// So many wrong PINs within a lockout stop an id, or a whole screen, for the rest of it.
const (
	triesForID, triesForScreen = 5, 30
	lockout                    = 5 * time.Minute
)

var pinForm = regexp.MustCompile(`^[0-9]{4,12}$`)

// CheckPIN says why some text cannot be a PIN, in the digits of any script. It never quotes it.
func CheckPIN(pin string) error {
	if !pinForm.MatchString(PlainDigits(pin)) {
		return attendance.Mistake("a PIN has 4 to 12 digits")
	}
	return nil
}

// HashPIN returns what is stored of a PIN.
func HashPIN(pin string) (string, error) {
	if err := CheckPIN(pin); err != nil {
		return "", err
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(PlainDigits(pin)), bcrypt.DefaultCost)
	return string(hash), err
}

// IsPIN reports whether a hash is that of a PIN.
func IsPIN(hash, pin string) bool {
	return bcrypt.CompareHashAndPassword([]byte(hash), []byte(PlainDigits(pin))) == nil
}

var decoy = sync.OnceValues(func() (string, error) { return HashPIN("0000") })

// identify returns whose id and PIN these are. An id that nobody has is refused in
// the same words and the same time, so a screen cannot be used to list people.
func (k *Kiosk) identify(at Place, badge, pin string) (store.Member, error) {
	const longestID = 800
	if len(badge) > longestID {
		return store.Member{}, Refusal("wrong_pin")
	}
	allowed, err := k.library.Store.Attempt(PlainDigits(badge), cmp.Or(at.Device, at.Camera), time.Now().Add(-lockout), triesForID, triesForScreen)
	if err != nil {
		return store.Member{}, err
	}
	if !allowed {
		return store.Member{}, Refusal("too_many")
	}
	m, err := k.memberWith(badge)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return m, err
	}
	hash := m.PIN
	if hash == "" {
		hash, err = decoy()
		if err != nil {
			return m, err
		}
	}
	if !IsPIN(hash, strings.TrimSpace(pin)) || m.PIN == "" || !m.Active {
		return store.Member{}, Refusal("wrong_pin")
	}
	return m, k.library.Store.ForgetAttempts(PlainDigits(badge))
}

// memberWith returns who has an id, in whichever digits it is typed or stored.
func (k *Kiosk) memberWith(badge string) (store.Member, error) {
	m, err := k.library.Store.MemberWith(badge)
	if !errors.Is(err, store.ErrNotFound) {
		return m, err
	}
	members, err := k.library.Store.Members()
	if i := slices.IndexFunc(members, func(m store.Member) bool { return m.Badge != "" && isSameID(m.Badge, badge) }); i >= 0 {
		return k.library.Store.MemberWith(members[i].Badge)
	}
	return m, cmp.Or(err, store.ErrNotFound)
}

func isSameID(a, b string) bool {
	return store.BadgeKey(PlainDigits(a)) == store.BadgeKey(PlainDigits(b))
}

// CheckIn makes a record by id and PIN, and greets.
func (k *Kiosk) CheckIn(at Place, badge, pin string) error {
	m, err := k.identify(at, badge, pin)
	if err != nil {
		return err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	g := &Greeting{ID: uuid.NewString(), Name: m.Name, person: m.Person, via: "pin"}
	if err := k.record(g); err != nil {
		return err
	}
	d, s := k.desk(at), k.scene(at.Camera)
	s.visitor.served = true
	delete(s.refused, m.Person)
	d.on(identified, k.now())
	d.greeting = g
	return nil
}

// Withdraw erases the face of whoever has this id and PIN.
func (k *Kiosk) Withdraw(ctx context.Context, at Place, badge, pin string) error {
	m, err := k.identify(at, badge, pin)
	if err != nil {
		return err
	}
	erased, err := k.people.Erase(ctx, m.Person, people.Consent, nil)
	erased.Log(k.log)
	if err != nil {
		return err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.scene(at.Camera).visitor.served = true
	k.desk(at).tell("withdrawn", k.now())
	return nil
}
