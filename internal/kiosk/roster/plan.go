package roster

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"facelive/internal/kiosk"
	"facelive/internal/store"
)

// What a row does.
const (
	Added     = "added"
	Updated   = "updated"
	Unchanged = "unchanged"
)

// Change is what a row does.
type Change struct {
	Row Row
	// Member is as after the change. Before is empty for somebody new.
	Before, Member store.Member
	NewPIN         bool
	Action         string
}

// ErrStale refuses changes that were worked out for another file, or for people who have changed since.
var ErrStale = errors.New("the roster, or somebody in it, has changed since it was read, so nothing was imported")

// Plan works out each row's change, ready for [Apply], and stores nothing.
func Plan(ctx context.Context, s *store.Store, rows []Row, progress func(done, total int)) ([]Change, error) {
	changes, err := Preview(ctx, s, rows, func(done, total int) { progress(done/2, total) })
	if err != nil {
		return nil, err
	}
	return changes, HashPINs(ctx, changes, func(done, total int) { progress((total+done)/2, total) })
}

// Preview is like [Plan], but leaves the slow part to [HashPINs].
func Preview(ctx context.Context, s *store.Store, rows []Row, progress func(done, total int)) ([]Change, error) {
	members, err := s.Members()
	if err != nil {
		return nil, err
	}
	changes := make([]Change, len(rows))
	for i, row := range rows {
		changes[i].Row = row
	}
	if err := match(members, changes); err != nil {
		return nil, err
	}
	return changes, onAllCores(ctx, changes, progress, func(c *Change) error {
		c.applyRow()
		return nil
	})
}

// match finds whom each row is about: whoever has its id or, failing that, the one person of its name who has none.
func match(members []store.Member, changes []Change) error {
	byID, withoutID := map[string]store.Member{}, map[string][]store.Member{}
	for _, m := range members {
		if m.Badge != "" {
			byID[store.BadgeKey(m.Badge)] = m
		} else {
			withoutID[store.NameKey(m.Name)] = append(withoutID[store.NameKey(m.Name)], m)
		}
	}
	claimed := map[string]bool{}
	for i := range changes {
		row := changes[i].Row
		m, known := byID[store.BadgeKey(row.ID)]
		if namesakes := withoutID[store.NameKey(row.Name)]; !known && len(namesakes) > 0 {
			m = namesakes[0]
			if len(namesakes) > 1 || claimed[m.Person] {
				return store.NameError(fmt.Sprintf("row %d: it is not clear whether this is the %s who is enrolled with no id; give that person their id in the web app first", row.Number, row.Name))
			}
			claimed[m.Person] = true
		}
		changes[i].Before = m
	}
	return nil
}

// applyRow copies the row into the member, but for the PIN, and sets the action. An empty PIN cell keeps the old PIN.
func (c *Change) applyRow() {
	c.Member = c.Before
	m := &c.Member
	m.Name, m.Badge = c.Row.Name, c.Row.ID
	if c.Row.Group != nil {
		m.Group = *c.Row.Group
	}
	c.NewPIN = c.Row.PIN != "" && !kiosk.IsPIN(m.PIN, c.Row.PIN)
	switch {
	case m.Person == "":
		c.Action, m.Active = Added, true
	case *m != c.Before || c.NewPIN:
		c.Action = Updated
	default:
		c.Action = Unchanged
	}
}

// HashPINs gives the members their new PINs.
func HashPINs(ctx context.Context, changes []Change, progress func(done, total int)) error {
	return onAllCores(ctx, changes, progress, func(c *Change) (err error) {
		if c.NewPIN {
			c.Member.PIN, err = kiosk.HashPIN(c.Row.PIN)
		}
		return err
	})
}

// onAllCores is for work on PINs, which is slow on purpose.
func onAllCores(ctx context.Context, changes []Change, progress func(done, total int), do func(*Change) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range changes {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			return do(&changes[i])
		})
		progress(i, len(changes))
	}
	return group.Wait()
}

// Fingerprint is the same for two previews only if they make the same changes to the same people.
func Fingerprint(changes []Change) string {
	sum := sha256.New()
	for _, c := range changes {
		fmt.Fprintf(sum, "%#v %q\n", c.Before, []string{c.Member.Name, c.Member.Badge, c.Member.Group, c.Row.PIN, c.Row.Photo})
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Apply stores the changes, all or none, and fills in the new people's ids.
func Apply(s *store.Store, changes []Change) error {
	return s.ReviseMembers(func(members []store.Member) (revised []*store.Member, err error) {
		again := slices.Clone(changes)
		if match(members, again) != nil || !slices.Equal(again, changes) {
			return nil, ErrStale
		}
		for i := range changes {
			if changes[i].Action != Unchanged {
				revised = append(revised, &changes[i].Member)
			}
		}
		return revised, nil
	})
}
