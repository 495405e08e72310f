package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/internal/kiosk"
	"facelive/internal/store"
	"facelive/internal/testkit"
)

func (u user) records() []store.Record {
	u.t.Helper()
	return lines[store.Record](u.t, u.run(0, "attendance", "--json").out)
}

func TestRosterToAttendance(t *testing.T) {
	t.Parallel()
	testkit.NeedNeural(t)
	u := newUser(t)
	roster := testkit.File(t, filepath.Dir(u.grace), "roster.csv", []byte("Name;ID;PIN;Photo\nGrace;1;1234;grace.jpg\nGrace;2;;\n"))
	assert.Contains(t, u.run(0, "people", "import", roster, "--dry-run").out, "added")
	assert.NoDirExists(t, u.data)
	u.run(0, "people", "import", roster)
	require.Len(t, u.people(), 2)

	queue := testkit.Clip(testkit.Stand(assets.EileenCollins, 240, 0, time.Second), testkit.Stand(assets.GraceHopper, 240, time.Second, 5*time.Second))
	r := u.start("kiosk", "--timezone", "Asia/Tokyo", "--loop", "--source", testkit.Video(t, queue))
	require.Eventually(t, func() bool { return strings.Contains(r.err.String(), "checked in") }, patience, 20*time.Millisecond, r.err)
	r.stop()
	records := u.records()
	require.Len(t, records, 1)
	assert.Equal(t, []string{"Grace", "1", "in", "+09:00"}, []string{records[0].Name, records[0].Badge, string(records[0].Kind), records[0].Time.Format("-07:00")})
	assert.Regexp(t, `,Grace,1,,.*,still in,\r\n$`, u.run(0, "attendance", "--from", "today").out)

	s := testkit.Store(t, u.data)
	sightings, err := s.Sightings(store.SightingFilter{Limit: 10})
	require.NoError(t, err)
	assert.Empty(t, sightings, "it keeps no picture of the stranger")
	consents, err := s.Consents(records[0].Person)
	require.NoError(t, err)
	assert.Equal(t, "roster", consents[0].Source)
	require.NoError(t, s.Withdraw(records[0].Person, nil))
	assert.Contains(t, u.run(0, "people", "import", roster).err, "have withdrawn consent")
	assert.Zero(t, u.people()[0].Photos)
}

func TestAKioskDoesNotFallBackOnTheClassicPack(t *testing.T) {
	assert.Contains(t, newUser(t).run(1, "kiosk", "--models-dir", t.TempDir()).err, "the neural pack is not available")
}

func TestAKioskIsStrictUnlessToldOtherwise(t *testing.T) {
	u := newUser(t)
	for _, c := range []struct{ file, flag, want string }{
		{"blur: all", "", "high"},
		{"strictness:", "", "high"},
		{"strictness: normal", "", "normal"},
		{"strictness: normal", "high", "high"},
		{"blur: all", "low", "low"},
	} {
		args := []string{"--pack", "classic", "--config", testkit.File(t, t.TempDir(), "facelive.yml", []byte(c.file))}
		if c.flag != "" {
			args = append(args, "--strictness", c.flag)
		}
		r := u.start("kiosk", args...)
		r.stop()
		assert.Contains(t, r.err.String(), "strictness="+c.want, c)
	}
}

func TestSharedLiveness(t *testing.T) {
	testkit.NeedNeural(t)
	u := newUser(t)
	u.run(0, "enroll", "Visitor", testkit.Shared(t, "kiosk/enrol.jpg"))
	play := func(clip string) {
		u.run(0, "kiosk", "--listen", "127.0.0.1:0", "--liveness", "turn", "--source", clip)
	}
	play(testkit.Shared(t, "kiosk/photo-still.mp4"))
	play(testkit.Shared(t, "kiosk/photo-turned.mp4"))
	require.Empty(t, u.records())
	// The turn is so quick that one dropped frame makes it a jump, so on a busy machine it is played ever more slowly.
	for slower := 1; slower <= 6 && len(u.records()) == 0; slower++ {
		clip := filepath.Join(t.TempDir(), "turn.mp4")
		require.NoError(t, exec.Command("ffmpeg", "-itsscale", fmt.Sprint(slower), "-i", testkit.Shared(t, "kiosk/live-turn.mp4"), "-an", "-c", "copy", clip).Run())
		play(clip)
	}
	assert.Len(t, u.records(), 1)
}

func TestTwentyKillsLoseNoGreetedRecord(t *testing.T) {
	u, random := newUser(t), rand.New(rand.NewPCG(1, 1))
	u.run(0, "people", "import", testkit.File(t, t.TempDir(), "roster.csv", []byte("name,id,pin\nAda,1,1234")))
	var greeted []string
	for range 20 {
		child, log := u.child("kiosk", "--listen", "127.0.0.1:0", "--cooldown", "0", "--pack", "classic"), &transcript{}
		child.Stderr = log
		require.NoError(t, child.Start())
		link := regexp.MustCompile(`Open (\S+)\n`)
		require.Eventually(t, func() bool { return link.MatchString(log.String()) }, patience, 5*time.Millisecond, log)
		address := link.FindStringSubmatch(log.String())[1]
		record, err := checkIn(address)
		require.NoError(t, err)
		time.AfterFunc(time.Duration(random.IntN(300))*time.Millisecond, func() { _ = child.Process.Kill() })
		for ; err == nil; record, err = checkIn(address) {
			greeted = append(greeted, record)
		}
		assert.Error(t, child.Wait())
	}
	var stored []string
	for _, r := range u.records() {
		stored = append(stored, r.ID)
	}
	assert.Subset(t, stored, greeted)
}

// checkIn returns the record that the screen shows after a PIN.
func checkIn(address string) (string, error) {
	reply, err := http.Post(address+"kiosk/pin", "application/json", strings.NewReader(`{"id": "1", "pin": "1234"}`))
	if err != nil {
		return "", err
	}
	reply.Body.Close()
	reply, err = http.Get(address + "kiosk/screen")
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	var screen kiosk.Screen
	if err := json.NewDecoder(reply.Body).Decode(&screen); err != nil || screen.Greeting == nil {
		return "", fmt.Errorf("no greeting: %w", err)
	}
	return screen.Greeting.Record, nil
}
