package kiosk

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"time"
	"unicode/utf8"

	"facelive/internal/store"
)

// Screen is what a desk's screen shows.
type Screen struct {
	State string `json:"state"`
	// Say is a key of the words.
	Say string `json:"say"`
	// Offer is to be shown, and then answered with [Kiosk.Shown]. Greeting is on disk.
	Offer    *Greeting `json:"offer"`
	Greeting *Greeting `json:"greeting"`
	Progress *Progress `json:"progress"`
	// Blind means that the picture is stale, and must not be shown.
	Blind bool `json:"blind"`
	// Near means that a face is at the desk.
	Near           bool `json:"near"`
	NobodyEnrolled bool `json:"nobody_enrolled"`
	// Version changes with any of the above.
	Version string `json:"version"`
	// Now is in the site's zone.
	Now time.Time `json:"now"`
	// Left is how many milliseconds a greeting has.
	Left int64 `json:"left_ms"`
}

// Screen returns what to show at a place.
func (k *Kiosk) Screen(at Place) Screen {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	d, seen, now := k.desk(at), k.scene(at.Camera), k.now()
	d.asked = now
	if at.Screen == "" && d.state == offering { // asking is all that it can do to show that it is there
		_ = k.confirm(d) // the scene says so
	}
	if at.Screen != "" && at.Fixed {
		k.noteScreen(true)
	}
	s := Screen{State: string(d.state), Say: seen.say, Blind: seen.isBlind(now), Near: seen.visitor.near}
	if gallery := k.library.Gallery(); gallery != nil {
		s.NobodyEnrolled = gallery.Len() == 0
	}
	switch {
	case d.state == telling:
		s.Say = d.news
	case k.library.Store.CheckFolder() != nil:
		s.Say = "failed"
	case s.Blind:
		s.Say = "no_camera"
	case d.state == waiting && slices.ContainsFunc(k.desksAt(at.Camera, now), (*desk).hasForm):
		s.Say = "busy"
	}
	switch d.state {
	case offering:
		s.Offer = new(*d.greeting)
	case greeting:
		s.Greeting, s.Left = new(*d.greeting), d.until.Sub(now).Milliseconds()
	case enrolling:
		s.Progress = d.enrolment.progress(seen, now)
	}
	s.Version = checksum(s.State, s.Say, s.Offer, s.Greeting, s.Progress, s.Blind, s.Near, s.NobodyEnrolled)
	s.Now = now.In(k.options.Zone)
	return s
}

func checksum(values ...any) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Appendln(nil, values...)))
}

// Await is like [Kiosk.Screen], but waits for up to a second while that is still of some version.
func (k *Kiosk) Await(ctx context.Context, at Place, version string) Screen {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for ticks := time.Tick(25 * time.Millisecond); ; <-ticks { // states also end by the clock
		if s := k.Screen(at); s.Version != version || ctx.Err() != nil {
			return s
		}
	}
}

// Tap takes a press that opens, keeps or closes a form. One that comes twice, or too late, does nothing.
func (k *Kiosk) Tap(at Place, tap string) error {
	e := event(tap)
	if !slices.Contains([]event{tapPIN, tapErase, tapEnrol, tapAgree, tapCancel, touch}, e) {
		return store.NameError("a tap is pin, erase, enrol, agree, cancel or touch")
	}
	consent, err := k.library.Store.Setting(store.ConsentText)
	if err != nil {
		return err
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if e == tapEnrol && !k.options.SelfEnrol {
		return Refusal("start_again")
	}
	const slowReading = time.Second / 8 // for each character
	d := k.desk(at)
	d.reading = time.Duration(utf8.RuneCountInString(consent)) * slowReading
	d.on(e, k.now())
	return nil
}

// Setup is what a screen needs to know but once.
type Setup struct {
	// Words are those of the first language.
	Words     map[string]string `json:"words"`
	Languages []Wording         `json:"languages"`
	Consent   string            `json:"consent"`
	SelfEnrol bool              `json:"self_enrol"`
	SiteName  string            `json:"site_name"`
	// Logo changes with the logo, and is empty if there is none.
	Logo   string `json:"logo"`
	Silent bool   `json:"silent"`
	// Version changes with any of the above.
	Version string `json:"version"`
}

// Setup returns the screens' words and settings.
func (k *Kiosk) Setup() (s Setup, err error) {
	s.Consent, err = k.library.Store.Setting(store.ConsentText)
	if err == nil {
		s.Logo, err = k.library.Store.LogoVersion()
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	s.Languages = k.options.wordings()
	s.Words, s.SelfEnrol, s.SiteName, s.Silent = s.Languages[0].Words, k.options.SelfEnrol, k.options.SiteName, k.options.Silent
	s.Version = checksum(k.configured.UnixNano(), s.Consent, s.Logo)
	return s, err
}
