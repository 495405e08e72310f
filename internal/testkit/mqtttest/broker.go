// Package mqtttest runs a real MQTT broker on loopback, for tests.
package mqtttest

import (
	"log/slog"
	"sync"
	"testing"

	mqtt "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"
	"github.com/mochi-mqtt/server/v2/listeners"
	"github.com/mochi-mqtt/server/v2/packets"
	"github.com/stretchr/testify/require"
)

// Broker records all that is published.
type Broker struct {
	*mqtt.Server
	Address string
	// Stop loses all that is retained.
	Stop func()

	mutex sync.Mutex
	heard map[string][]string
}

// Start listens at an address, whose port may be 0, until the test ends.
func Start(t testing.TB, address string) *Broker {
	b := &Broker{Server: mqtt.New(&mqtt.Options{InlineClient: true, Logger: slog.New(slog.DiscardHandler)}), heard: map[string][]string{}}
	listener := listeners.NewTCP(listeners.Config{ID: "tcp", Address: address})
	require.NoError(t, b.AddHook(new(auth.AllowHook), nil))
	require.NoError(t, b.AddListener(listener))
	require.NoError(t, b.Subscribe("#", 1, func(_ *mqtt.Client, _ packets.Subscription, p packets.Packet) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.heard[p.TopicName] = append(b.heard[p.TopicName], string(p.Payload))
	}))
	require.NoError(t, b.Serve())
	b.Address, b.Stop = listener.Address(), sync.OnceFunc(func() { b.Close() })
	t.Cleanup(b.Stop)
	return b
}

// Heard returns a topic's payloads so far.
func (b *Broker) Heard(topic string) []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.heard[topic]
}

// Retained returns what the broker holds, by topic.
func (b *Broker) Retained() map[string]string {
	retained := map[string]string{}
	for topic, p := range b.Topics.Retained.GetAll() {
		retained[topic] = string(p.Payload)
	}
	return retained
}
