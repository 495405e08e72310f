package export

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
)

func TestNamesStayText(t *testing.T) {
	appearances := []store.Appearance{
		{Source: "-a,b.mp4", Track: 2, Start: 3661.5, End: 3661.5, Name: new("<b>李明</b> & --> x"), Confidence: 0.5},
		{Source: "-a,b.mp4", Track: 1, Start: 0.04, End: 2, Name: new("=1+1"), Confidence: 1},
		{Source: "-a,b.mp4", Track: 3, Start: 1, End: 2},
	}
	var sheet, subtitles strings.Builder
	require.NoError(t, CSV(&sheet, appearances, false))
	assert.Equal(t, "\ufeffsource,track,start,end,name,confidence\r\n\"'-a,b.mp4\",2,3661.5,3661.5,<b>李明</b> & --> x,0.5\r\n"+
		"\"'-a,b.mp4\",1,0.04,2,'=1+1,1\r\n\"'-a,b.mp4\",3,1,2,,\r\n", sheet.String())
	require.NoError(t, VTT(&subtitles, appearances))
	assert.Equal(t, "WEBVTT\n\n00:00:00.040 --> 00:00:02.000\n=1+1\n\n00:00:01.000 --> 00:00:02.000\n(no name)\n\n"+
		"01:01:01.500 --> 01:01:01.600\n&lt;b&gt;李明&lt;/b&gt; &amp; --&gt; x\n", subtitles.String())
	assert.ErrorIs(t, VTT(&subtitles, append(appearances, store.Appearance{Source: "c.mp4"})), ErrSeveralVideos)
}

func TestMOTFillsShortGapsAndCountsFromOne(t *testing.T) {
	at := func(ms int, x float64) pipeline.Position {
		return pipeline.Position{Time: time.Duration(ms) * time.Millisecond, Box: face.Box{X: x, W: 20, H: 30}}
	}
	var text strings.Builder
	tracks := []pipeline.Track{{ID: 2, Path: []pipeline.Position{at(40, 90)}}, {ID: 1, Path: []pipeline.Position{at(0, 0), at(80, 10), at(85, 11), at(2000, 50)}}}
	require.NoError(t, MOT(&text, tracks, 40*time.Millisecond))
	assert.Equal(t, strings.ReplaceAll("1,1,1.0*2,1,6.0*2,2,91.0*3,1,11.0*51,1,51.0*", "*", ",1.0,20.0,30.0,1,-1,-1,-1\n"), text.String())
}
