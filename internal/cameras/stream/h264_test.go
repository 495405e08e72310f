package stream

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"facelive/capture"
)

func TestTheLeastProfileThatCoversTheCamerasIsAgreed(t *testing.T) {
	offer := func(ids ...string) (sdp string) {
		for _, id := range ids {
			sdp += "a=fmtp:96 packetization-mode=1;profile-level-id=" + id + "\r\n"
		}
		return sdp + "a=fmtp:97 packetization-mode=0;profile-level-id=64001f\r\n"
	}
	for _, c := range []struct {
		offer          string
		wanted, agreed profile
		id             string
	}{
		{offer("42e01f", "f4001f", "4d001f"), baselineProfile, baselineProfile, "42e01f"},
		{offer("42e01f", "f4001f", "4d001f"), mainProfile, mainProfile, "4d001f"},
		{offer("42e01f", "f4001f", "4d001f"), highProfile, highProfile, "f4001f"},
		{offer("640C1F", "42e01f"), mainProfile, highProfile, "640c1f"},
		{offer("42e01f", "4d001f"), highProfile, baselineProfile, "42e01f"},
		{offer("42e01f", "64001f"), unplayable, baselineProfile, "42e01f"},
	} {
		agreed, id := agree(c.offer, c.wanted)
		assert.Equal(t, []any{c.agreed, c.id}, []any{agreed, id}, c.offer)
	}
}

func TestABSliceIsNoticedWhateverItsTimes(t *testing.T) {
	for data, want := range map[string]bool{
		"\x00\x00\x01\x06\x05\x00\x00\x01\x01\x9e": true, "\x00\x00\x01\x41\x9a": false, "\x00\x00\x01\x41": false, "\x00\x00\x01": false, "": false,
	} {
		assert.Equal(t, want, isReordered(capture.Unit{Data: []byte(data)}), "%q", data)
	}
}
