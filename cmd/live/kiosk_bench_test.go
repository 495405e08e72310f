package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/testkit"
)

// BenchmarkKioskQueue sends 20 people past the page, 3 s apart and with no gap. Each is enrolled from two
// photos, and comes as a third. The times run from a face's coming before the camera.
func BenchmarkKioskQueue(b *testing.B) {
	testkit.NeedNeural(b)
	const people, apart = 20, 3 * time.Second
	data, log := b.TempDir(), &transcript{}
	run := func(ctx context.Context, args ...string) int {
		return (&program{out: io.Discard, err: log}).execute(ctx, append(args, "--data-dir", data))
	}
	var names []string
	var photos [][]byte
	for i := range people {
		name := fmt.Sprintf("p%04d", i+1)
		photo := func(n int) string { return testkit.Shared(b, fmt.Sprintf("gallery/%s/%d.jpg", name, n)) }
		require.Zero(b, run(b.Context(), "enroll", name, photo(1), photo(2)), log)
		third, err := os.ReadFile(photo(3))
		require.NoError(b, err)
		names, photos = append(names, name), append(photos, third)
	}
	ctx, stop := context.WithCancel(b.Context())
	ended := make(chan int)
	go func() { ended <- run(ctx, "kiosk", "--listen", "127.0.0.1:0") }()
	defer func() { stop(); <-ended }()
	link := regexp.MustCompile(`Open (\S+)\n`)
	require.Eventually(b, func() bool { return link.MatchString(log.String()) }, patience, 10*time.Millisecond, log)
	address := link.FindStringSubmatch(log.String())[1]

	v := newVisitor(b)
	v.Page = v.CancelTimeout().Timeout(4 * patience)
	v.MustEvalOnNewDocument(puppetCamera)
	v.MustNavigate(address + "kiosk/")
	v.expect("h1", "Look at the camera")
	next := time.Tick(apart)
	for _, photo := range photos {
		v.stand(photo)
		<-next
	}

	records, err := testkit.Store(b, data).Records(time.Unix(0, 0), time.Now().Add(time.Hour))
	require.NoError(b, err)
	var recorded []string
	for _, r := range records {
		recorded = append(recorded, r.Name)
	}
	assert.ElementsMatch(b, names, recorded)
	var shown, ticked []int64
	for _, g := range v.painted() {
		shown, ticked = append(shown, g.From-g.Came), append(ticked, g.Ticked-g.Came)
	}
	require.Len(b, shown, len(recorded))
	b.Log("milliseconds to each greeting:", shown)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(records)), "records")
	for name, times := range map[string][]int64{"greeting": shown, "tick": ticked} {
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2]), name+"-median-ms")
		b.ReportMetric(float64(times[len(times)-1]), name+"-most-ms")
	}
}
