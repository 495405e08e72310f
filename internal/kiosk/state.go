package kiosk

import (
	"time"
)

// state is what a desk is doing, and so what its screen shows.
type state string

const (
	waiting   state = "waiting"   // for a face or a tap
	offering  state = "offering"  // a greeting is on its way to the screen, and nothing is recorded yet
	greeting  state = "greeting"  // the record is on disk, and can be changed
	atPIN     state = "pin"       // the form for checking in
	atErase   state = "erase"     // the form for erasing one's face
	atConsent state = "consent"   // the first step of a self-enrolment
	atDetails state = "details"   // the second
	enrolling state = "enrolling" // the pictures are being taken
	telling   state = "telling"   // how something ended
)

// event is what moves a desk.
type event string

const (
	recognised event = "recognised"
	recorded   event = "recorded"
	notMe      event = "not me"
	identified event = "identified" // by id and PIN
	applying   event = "applying"
	ended      event = "ended" // with something to tell
	timedOut   event = "timed out"

	// A screen sends these itself.
	tapPIN    event = "pin"
	tapErase  event = "erase"
	tapEnrol  event = "enrol"
	tapAgree  event = "agree"
	tapCancel event = "cancel"
	touch     event = "touch"
)

// transitions is the whole machine. A face leads to a record only by way of offering, which no form leads to.
var transitions = map[state]map[event]state{
	waiting:   {recognised: offering, tapPIN: atPIN, tapEnrol: atConsent},
	offering:  {recorded: greeting, tapPIN: atPIN, tapEnrol: atConsent},
	greeting:  {recognised: offering, notMe: atPIN, tapPIN: atPIN, tapEnrol: atConsent},
	atPIN:     {touch: atPIN, tapErase: atErase},
	atErase:   {touch: atErase},
	atConsent: {touch: atConsent, tapAgree: atDetails},
	atDetails: {touch: atDetails},
	enrolling: {},
	telling:   {tapPIN: atPIN, tapEnrol: atConsent},
}

// fromAnywhere holds in every state. A form may be sent to a server that has restarted since it was opened.
var fromAnywhere = map[event]state{identified: greeting, applying: enrolling, ended: telling, tapCancel: waiting, timedOut: waiting}

const (
	greetingTime = 4 * time.Second
	// leastGreeting is how long a greeting stays although the next face is due.
	leastGreeting = 1200 * time.Millisecond
	// formTime is how long an untouched form stays.
	formTime = 45 * time.Second
)

// stays is how long each state lasts by itself.
var stays = map[state]time.Duration{
	offering: 3 * time.Second, greeting: greetingTime, telling: 4 * time.Second, enrolling: time.Minute,
	atPIN: formTime, atErase: formTime, atConsent: formTime, atDetails: formTime,
}

// desk is the state of one screen.
type desk struct {
	place Place
	asked time.Time

	state state
	until time.Time

	greeting  *Greeting      // while offering or greeting; screens that share a camera share it
	enrolment *selfEnrolment // while enrolling
	news      string         // while telling, a key of the words
	reading   time.Duration  // what the consent text adds to its form's time
	struck    *Greeting      // the last that was answered with "not me"
}

// on is the only place where a desk's state changes. It reports whether the event is possible now.
func (d *desk) on(e event, now time.Time) bool {
	next, possible := transitions[d.state][e]
	if !possible {
		next, possible = fromAnywhere[e]
	}
	if !possible {
		return false
	}
	if e != recorded {
		d.greeting = nil
	}
	d.state, d.until, d.enrolment, d.news = next, now.Add(stays[next]), nil, ""
	if next == atConsent {
		d.until = d.until.Add(d.reading)
	}
	return true
}

// tell ends what the desk was doing, with a key of the words.
func (d *desk) tell(news string, now time.Time) {
	d.on(ended, now)
	d.news = news
}

// settle applies what time, or another screen, has brought about.
func (d *desk) settle(now time.Time) {
	if d.state == offering && d.greeting.Record != "" {
		d.on(recorded, now)
	}
	if d.state == greeting {
		d.until = d.greeting.until
	}
	switch {
	case d.state == enrolling && d.enrolment.isLeft(now):
		d.tell("enrol_left", now)
	case d.state != waiting && !now.Before(d.until):
		d.on(timedOut, now)
	}
}

// isFree reports whether the next face may be greeted.
func (d *desk) isFree(now time.Time) bool {
	_, possible := transitions[d.state][recognised]
	return possible && (d.greeting == nil || !now.Before(d.greeting.kept))
}

// hasForm reports whether somebody is doing something else at the screen than being greeted.
func (d *desk) hasForm() bool {
	_, isTyping := transitions[d.state][touch]
	return isTyping || d.state == enrolling
}

// screenGone is how long a silent screen still counts as open. It covers a reload, and a hiccup of the network.
const screenGone = 10 * time.Second

// isOpen reports whether the desk has a screen. One with no name may be a program that only looks in now and then.
func (d *desk) isOpen(now time.Time) bool {
	if d.place.Screen == "" {
		return now.Sub(d.asked) < time.Second
	}
	return now.Sub(d.asked) < screenGone
}
