package pipeline_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/capture"
	"facelive/internal/engine/pipeline"
	"facelive/internal/testkit"
)

// The photos have their faces in one place and at one size, so some of their thumbnails are alike.
func TestAThoroughPipelineSeesASwapAtOnce(t *testing.T) {
	testkit.NeedNeural(t)
	p := pipeline.New(testkit.Library(t).Pack, pipeline.Nobody, pipeline.Options{Thorough: true}, func(pipeline.Event) {})
	defer p.Flush()
	var at time.Duration
	for person := 1; person <= 25; person++ {
		photo, err := capture.ReadPhoto(testkit.Shared(t, fmt.Sprintf("gallery/p%04d/1.jpg", person)))
		require.NoError(t, err)
		came := at
		for ; at < came+1200*time.Millisecond; at += pipeline.Beat {
			f := *photo
			f.Time = at
			require.NoError(t, p.Feed(&f))
			for _, track := range p.Tracks() {
				// The first frame may pass for a blur.
				assert.False(t, track.Start < came && track.End > came, "person %d is taken for the one before at %v", person, at-came)
			}
		}
	}
}
