package main

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
	client "github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/config"
	"facelive/internal/testkit"
	"facelive/internal/web"
)

// startNATS runs the real server on loopback.
func startNATS(t *testing.T, options nats.Options) (url string) {
	options.Host, options.Port, options.JetStream, options.StoreDir, options.NoSigs = "127.0.0.1", -1, true, t.TempDir(), true
	s, err := nats.NewServer(&options)
	require.NoError(t, err)
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	require.True(t, s.ReadyForConnections(patience))
	return s.ClientURL()
}

func (u user) worker(args ...string) (*exec.Cmd, *transcript) {
	child, log := u.child(append([]string{"worker", "--files", "1"}, args...)...), &transcript{}
	child.Stderr = log
	require.NoError(u.t, child.Start())
	return child, log
}

func TestTwoWorkersOneKilledGiveTheArchiveOfALocalRun(t *testing.T) {
	t.Parallel()
	local, spread, dir, url := newUser(t), newUser(t), footage(t, 5), startNATS(t, nats.Options{})
	testkit.File(t, dir, "broken.mp4", []byte("no video"))
	local.run(1, "index", dir)

	doomed, log := newUser(t).worker("--nats", url)
	indexed := make(chan output, 1)
	go func() { indexed <- spread.run(1, "index", dir, "--nats", url) }()
	require.Eventually(t, func() bool {
		text := strings.TrimSpace(log.String())
		last := text[strings.LastIndex(text, "\n")+1:]
		return strings.Contains(text, "msg=done") && strings.Contains(last, "msg=reading") && !strings.Contains(last, "broken")
	}, patience, time.Millisecond)
	kill(t, doomed)
	survivor, _ := newUser(t).worker("--nats", url)
	defer kill(t, survivor)
	assert.Regexp(t, `(?s)5 files indexed, with 10 tracks.*broken.mp4: set aside after 3 tries.*not a picture`, (<-indexed).err)

	require.Equal(t, local.strangers(), spread.strangers())
	network := testkit.Pack(t, testkit.PackName()).Network()
	one, other := testkit.Store(t, local.data), testkit.Store(t, spread.data)
	for _, stranger := range local.strangers() {
		for _, track := range stranger.Tracks {
			want, _ := one.Samples(track.ID, network)
			got, err := other.Samples(track.ID, network)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
}

func TestAnIndexerThatStartsAgainCollectsWhatWasQueued(t *testing.T) {
	t.Parallel()
	u, dir, url := newUser(t), footage(t, 1), startNATS(t, nats.Options{})
	for range 2 { // the second finds its file queued
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		var log strings.Builder
		assert.Equal(t, 1, (&program{out: &log, err: &log}).execute(ctx, u.call("index", dir, "--nats", url)))
		assert.NotContains(t, log.String(), "could not be read")
		cancel()
	}
	worker, log := u.worker("--nats", url)
	defer kill(t, worker)
	assert.Contains(t, u.run(0, "index", dir, "--nats", url).out, "2 tracks")
	assert.Equal(t, 1, strings.Count(log.String(), "msg=reading"))
}

func TestAWorkerThatSeesNoFileStopsAndSetsNoneAside(t *testing.T) {
	t.Parallel()
	u, dir, url := newUser(t), footage(t, 4), startNATS(t, nats.Options{})
	indexed := make(chan output, 1)
	go func() { indexed <- u.run(0, "index", dir, "--nats", url) }()
	connection, err := client.Connect(url)
	require.NoError(t, err)
	defer connection.Close()
	js, _ := connection.JetStream()
	require.Eventually(t, func() bool {
		info, err := js.StreamInfo("FACELIVE_JOBS")
		return err == nil && info.State.Msgs == 4
	}, patience, 10*time.Millisecond)

	require.NoError(t, os.Rename(dir, dir+"-away"))
	assert.Contains(t, u.run(1, "worker", "--nats", url).err, "can open none of the files")
	require.NoError(t, os.Rename(dir+"-away", dir))
	worker, _ := u.worker("--nats", url)
	defer kill(t, worker)
	assert.Contains(t, (<-indexed).err, "4 files indexed")
}

func TestNATSWithAPasswordAndTLSAndAWrongPack(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	certificate, err := web.OpenCertificate(config.Access{TLS: config.AutoTLS}, t.TempDir())
	require.NoError(t, err)
	ca := testkit.File(t, t.TempDir(), "ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Authority()}))
	url := startNATS(t, nats.Options{Username: "ada", Password: "sesame", TLSConfig: &tls.Config{GetCertificate: certificate.Get}, TLSTimeout: 30, AuthTimeout: 30})
	as := func(password string) string { return strings.Replace(url, "//", "//ada:"+password+"@", 1) }

	u, empty := newUser(t), t.TempDir()
	for reason, args := range map[string][]string{
		"certificate": {as("sesame")}, "Authorization": {as("sesame2"), "--nats-ca", ca}, "%-escaped": {as("sesame%zz")},
	} {
		got := u.run(1, append([]string{"index", empty, "--nats"}, args...)...).err
		assert.Contains(t, got, reason)
		assert.NotContains(t, got, "sesame")
	}
	u.run(0, "index", empty, "--nats", as("sesame"), "--nats-ca", ca)
	assert.Contains(t, u.run(1, "worker", "--pack", "classic", "--nats", as("sesame"), "--nats-ca", ca).err, "this worker is refused")
}
