package homeassistant

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"facelive/internal/cameras"
	"facelive/internal/config"
)

// Run keeps the broker informed until ctx ends, and connects again whenever it must.
func (b *Bridge) Run(ctx context.Context) {
	for logged := ""; ctx.Err() == nil; {
		s := &session{Bridge: b, ctx: ctx, there: retained{}, lost: make(chan error, 1), peopleEdition: -1}
		err := s.connect()
		if err == nil {
			b.Log.Info("MQTT is connected", "broker", b.Broker)
			logged, err = "", s.serve()
		}
		s.disconnect()
		if ctx.Err() == nil && err.Error() != logged {
			logged = err.Error()
			b.Log.Warn("MQTT is not connected; it will be tried again", "broker", b.Broker, "reason", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}

// session is one connection.
type session struct {
	*Bridge
	ctx    context.Context
	client mqtt.Client
	lost   chan error

	ofPeople      retained
	peopleEdition int

	heard sync.Mutex // guards the rest
	there retained   // what the broker is known to hold
	again time.Time  // when to announce everything again, if set
}

func clientOptions(m config.MQTT) (*mqtt.ClientOptions, error) {
	options := mqtt.NewClientOptions().AddBroker(m.Broker).SetClientID("facelive-" + idOf(m.Topic)).SetUsername(m.Username).SetPassword(m.Password).
		SetKeepAlive(15 * time.Second).SetConnectTimeout(5 * time.Second).SetWriteTimeout(brokerTimeout).SetAutoReconnect(false).SetOrderMatters(false)
	if m.CA != "" {
		authorities := x509.NewCertPool()
		if pem, err := os.ReadFile(m.CA); err != nil || !authorities.AppendCertsFromPEM(pem) {
			return nil, cmp.Or(err, fmt.Errorf("%s holds no certificate in PEM form", m.CA))
		}
		options.SetTLSConfig(&tls.Config{RootCAs: authorities})
	}
	return options, nil
}

// Test connects to a broker beside any running bridge, and publishes one message under TOPIC/test.
func Test(ctx context.Context, m config.MQTT) error {
	if m.Broker == "" {
		return errors.New("give the broker's address first")
	}
	options, err := clientOptions(m)
	if err != nil {
		return err
	}
	s := session{ctx: ctx, client: mqtt.NewClient(options.SetClientID(options.ClientID + "-test"))}
	defer s.client.Disconnect(100)
	switch err := s.wait(s.client.Connect()); {
	case errors.Is(err, packets.ErrorRefusedNotAuthorised), errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword):
		return errors.New("the broker refuses this user and password; check both")
	case err != nil:
		return fmt.Errorf("the broker cannot be reached (%w); check its address and port, and that it is running", err)
	}
	return s.wait(s.client.Publish(m.Topic+"/test", 1, false, "hello from facelive"))
}

func (s *session) connect() error {
	options, err := clientOptions(s.MQTT)
	if err != nil {
		return err
	}
	options.SetWill(s.availability(), "offline", 1, true).SetConnectionLostHandler(func(_ mqtt.Client, err error) { s.lost <- err })
	s.client = mqtt.NewClient(options)
	if err := s.wait(s.client.Connect()); err != nil {
		return err
	}
	// Its own retained topics come back, and among them those of somebody who was erased while it was away.
	return s.wait(s.client.SubscribeMultiple(map[string]byte{
		s.DiscoveryPrefix + "/status": 1, s.place("camera", "+/paused/set"): 1,
		s.place("camera", "+/+"): 0, s.place("person", "+/state"): 0, s.discovery("+"): 0,
	}, s.hear))
}

// brokerTimeout is how long the broker may take to answer.
const brokerTimeout = 10 * time.Second

func (s *session) wait(token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-s.ctx.Done():
		return s.ctx.Err()
	case <-time.After(brokerTimeout):
		return errors.New("the broker does not answer")
	}
}

func (s *session) disconnect() {
	if s.client == nil {
		return
	}
	if s.client.IsConnectionOpen() { // a proper goodbye sets off no will
		s.client.Publish(s.availability(), 1, true, "offline").WaitTimeout(500 * time.Millisecond)
	}
	s.client.Disconnect(100)
}

func (s *session) hear(_ mqtt.Client, m mqtt.Message) {
	topic, word := m.Topic(), strings.ToUpper(strings.TrimSpace(string(m.Payload())))
	if strings.HasSuffix(topic, "/paused/set") {
		if !m.Retained() && (word == "ON" || word == "OFF") { // a retained command is an old one
			s.pause(topic, word == "ON")
		}
		return
	}
	s.heard.Lock()
	defer s.heard.Unlock()
	switch _, known := s.there[topic]; {
	case m.Retained() && s.owns(topic) && !known:
		s.there[topic] = string(m.Payload())
	case topic == s.DiscoveryPrefix+"/status" && word == "ONLINE" && !m.Retained():
		s.again = time.Now().Add(rand.N(time.Second)) // as Home Assistant asks, so that not all devices come at once
	}
}

func (s *session) pause(topic string, paused bool) {
	for _, c := range s.Hub.Cameras() {
		if topic != s.place("camera", idOf(c.Name()))+"/paused/set" {
			continue
		}
		if err := c.SetPaused(paused); err != nil {
			s.Log.Error("the pause switch cannot be moved", "camera", c.Name(), "reason", err)
		}
	}
}

func (s *session) serve() error {
	for ticks := time.Tick(250 * time.Millisecond); ; {
		if err := s.update(); err != nil {
			return err
		}
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case err := <-s.lost:
			return err
		case <-ticks:
		}
	}
}

// update publishes what differs, and then the events.
func (s *session) update() error {
	want, events, err := s.wanted()
	if err != nil {
		return err
	}
	changes := s.changes(want)
	// An entity must be announced before its first state.
	order := func(topic string) string { return fmt.Sprint(!strings.HasSuffix(topic, "/config"), topic) }
	for _, topic := range slices.SortedFunc(maps.Keys(changes), func(a, b string) int { return cmp.Compare(order(a), order(b)) }) {
		if err := s.wait(s.client.Publish(topic, 1, true, changes[topic])); err != nil {
			return err
		}
	}
	for _, e := range events {
		topic, payload := s.eventMessage(e)
		if err := s.wait(s.client.Publish(topic, 1, false, payload)); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) wanted() (retained, []event, error) {
	var cameras []cameras.Status
	for _, c := range s.Hub.Cameras() {
		cameras = append(cameras, c.Status())
	}
	here := s.Hub.Here()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.catchUp(here, time.Now()); err != nil {
		return nil, nil, err
	}
	if s.peopleEdition != s.edition {
		s.ofPeople, s.peopleEdition = retained{}, s.edition
		s.addPeople(s.ofPeople)
	}
	want := maps.Clone(s.ofPeople)
	want[s.availability()] = "online"
	for _, c := range cameras {
		s.addCamera(want, c, here)
	}
	s.dropOldEvents()
	// Somebody who is erased during a visit still departs, and must not be named then.
	events := slices.DeleteFunc(s.events, func(e event) bool { return e.Person != "" && s.people[e.Person].ID == "" })
	s.events = nil
	return want, events, nil
}

// changes returns what to publish so that the broker holds want. An empty payload clears a topic.
func (s *session) changes(want retained) retained {
	s.heard.Lock()
	defer s.heard.Unlock()
	all := !s.again.IsZero() && time.Now().After(s.again)
	if all {
		s.again = time.Time{}
	}
	changes := retained{}
	for topic, payload := range s.there {
		if want[topic] == "" && payload != "" {
			changes[topic] = ""
		}
	}
	for topic, payload := range want {
		if all || s.there[topic] != payload {
			changes[topic] = payload
		}
	}
	s.there = want
	return changes
}
