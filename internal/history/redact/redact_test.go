package redact

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/assets"
	"facelive/capture"
	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mattest"
	"facelive/models"
	"facelive/recognize"
)

func TestMain(m *testing.M) { os.Exit(mattest.Run(m)) }

const ms = time.Millisecond

// filled returns the share of an area, in pixels, that a mask fills at a time.
func filled(m *Mask, at time.Duration, area image.Rectangle) float64 {
	f := capture.NewFrame(m.plan.Width, m.plan.Height)
	clear(f.Pix)
	f.Time = at
	m.Paint(f)
	n := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		n += bytes.Count(f.Pix[y*f.Width:][area.Min.X:area.Max.X], []byte{byte(black[0])})
	}
	return float64(n) / float64(area.Dx()*area.Dy())
}

// headAt is the middle of the face of a portrait that stands at a place in a test's clip.
func headAt(x int) image.Rectangle { return image.Rect(x-25, 85, x+25, 150) }

func TestTracksAreDecidedWholeAndToTheFrameOfACut(t *testing.T) {
	testkit.NeedNeural(t)
	l := testkit.Library(t)
	grace := testkit.Enrol(t, l, "Grace", assets.GraceHopper)
	// Neither change falls on a frame that the pipeline would look at.
	clip := testkit.Clip(testkit.Stand(assets.EileenCollins, testkit.Left, 0, 1050*ms), testkit.Stand(assets.GraceHopper, testkit.Left, 1050*ms, 2250*ms),
		testkit.Stand(assets.EileenCollins, testkit.Left, 2250*ms, 3000*ms))
	clip.Interval = 25 * ms
	plan, err := Analyse(t.Context(), l, testkit.Video(t, clip), Options{})
	require.NoError(t, err)
	keeping, hiding := plan.Mask(Choice{Keep: []string{grace.ID}, Style: Fill}), plan.Mask(Choice{Hide: []string{grace.ID}, Style: Fill})
	for at := time.Duration(0); at < clip.Length; at += clip.Interval {
		isGrace := 0.0
		if at >= 1050*ms && at < 2250*ms {
			isGrace = 1
		}
		assert.Equal(t, 1-isGrace, filled(keeping, at, headAt(testkit.Left)), at)
		assert.Equal(t, isGrace, filled(hiding, at, headAt(testkit.Left)), at)
	}
}

func TestNothingOfASecondFaceShowsThroughADissolve(t *testing.T) {
	testkit.NeedNeural(t)
	l, video := testkit.Library(t), testkit.Shared(t, "reported/dissolve.mp4")
	photo, err := os.ReadFile(testkit.Shared(t, "reported/dissolve-first.jpg"))
	require.NoError(t, err)
	first := testkit.Enrol(t, l, "First", photo)
	plan, err := Analyse(t.Context(), l, video, Options{})
	require.NoError(t, err)
	mask, second := plan.Mask(Choice{Keep: []string{first.ID}, Style: Fill}), image.Rect(115, 65, 205, 170)
	assert.Zero(t, filled(mask, 0, second), "the first is kept before it")
	for at := time.Second; at <= plan.Last; at += 40 * ms {
		require.Equal(t, 1.0, filled(mask, at, second), at)
	}
}

// standing is a track that is seen ten times a second, in a picture of 100×100.
func standing(person string, box face.Box, from, to time.Duration) *Track {
	t := &Track{Verdict: recognize.Verdict{Status: recognize.Undecided, Person: person}}
	if person != "" {
		t.Verdict.Status = recognize.Known
	}
	for at := from; at <= to; at += 100 * ms {
		t.path = append(t.path, spot{at, scaled(box, 0.01, 0.01)})
	}
	t.finish(0)
	return t
}

func TestAHiddenFaceWinsOverAKeptOneAndItsMarginDoesNot(t *testing.T) {
	kept, hidden := standing("ada", face.Box{X: 10, Y: 10, W: 40, H: 40}, 0, time.Second), standing("", face.Box{X: 40, Y: 10, W: 40, H: 40}, 0, time.Second)
	plan := &Plan{Width: 100, Height: 100, Tracks: []*Track{kept, hidden}}
	choice := Choice{Keep: []string{"ada"}, Style: Fill}
	assert.Equal(t, 1.0, filled(plan.Mask(choice), 50*ms, image.Rect(56, 4, 86, 10)), "the margin")
	assert.Equal(t, 1.0, filled(plan.Mask(choice), 50*ms, image.Rect(40, 10, 80, 50)))
	assert.Zero(t, filled(plan.Mask(choice), 50*ms, image.Rect(10, 10, 36, 50)))
	assert.Equal(t, []Doubt{Overlaps}, plan.Mask(choice).Outcomes(nil)[0].Doubts)

	choice.Flips, choice.Boxes = map[string]bool{hidden.key(): false}, []Box{{[4]float64{0.1, 0.1, 0.2, 0.2}, 0.2, 0.4}}
	for at, want := range map[time.Duration]float64{199 * ms: 0, 200 * ms: 1, 400 * ms: 1, 401 * ms: 0} {
		assert.Equal(t, want, filled(plan.Mask(choice), at, image.Rect(10, 10, 30, 30)), at)
		assert.Zero(t, filled(plan.Mask(choice), at, image.Rect(40, 10, 80, 50)))
	}
}

func TestAFaceStaysHiddenThroughAGap(t *testing.T) {
	box := face.Box{X: 10, Y: 10, W: 20, H: 20}
	track := standing("", box, 0, 2*time.Second)
	track.path = slices.Delete(track.path, 3, 18)
	mask := (&Plan{Width: 100, Height: 100, Tracks: []*Track{track}}).Mask(Choice{Style: Fill})
	assert.Equal(t, 1.0, filled(mask, time.Second, box.Rect()))
}

func TestWhenInDoubtHide(t *testing.T) {
	known := func(person string) recognize.Verdict {
		return recognize.Verdict{Status: recognize.Known, Person: person}
	}
	for name, c := range map[string]struct {
		track                 Track
		keepingAda, hidingAda bool // whether it is then hidden
	}{
		"Ada":                        {Track{Verdict: known("ada")}, false, true},
		"somebody else":              {Track{Verdict: known("bo")}, true, false},
		"a stranger":                 {Track{stranger: true}, true, false},
		"a stranger who is like her": {Track{stranger: true, like: []string{"ada"}}, true, true},
		"too poor to tell":           {Track{}, true, true},
		"too poor, but beside her":   {Track{apart: []string{"ada"}}, true, false},
		"her reflection":             {Track{apart: []string{"ada"}, like: []string{"ada"}}, true, true},
		"beside her, but mixed":      {Track{apart: []string{"ada"}, doubts: []Doubt{Mixed}}, true, true},
	} {
		hidden, _ := Choice{Keep: []string{"ada"}}.decide(&c.track)
		assert.Equal(t, c.keepingAda, hidden, name)
		hidden, _ = Choice{Hide: []string{"ada"}}.decide(&c.track)
		assert.Equal(t, c.hidingAda, hidden, name)
		hidden, _ = Choice{}.decide(&c.track)
		assert.True(t, hidden, name)
	}
}

func TestNoStyleLeavesDetailOrFailsAtAnEdge(t *testing.T) {
	for _, style := range Styles {
		for _, box := range []face.Box{{X: 30, Y: 30, W: 40, H: 40}, {X: -30, Y: 80, W: 40, H: 40}, {X: 98, Y: 98, W: 2, H: 2}, {X: 150, W: 10, H: 10}, {X: -50, Y: -50, W: 200, H: 200}} {
			f := capture.NewFrame(100, 100)
			for i := range 100 * 100 {
				f.Pix[i] = byte(40 + 160*(i%2))
			}
			(&Plan{Tracks: []*Track{standing("", box, 0, 0)}}).Mask(Choice{Style: style}).Paint(f)
			if r := box.Rect().Intersect(f.Bounds()); r.Dx() > 10 {
				row := f.Pix[r.Min.Y*100:][r.Min.X:r.Max.X]
				assert.Less(t, slices.Max(row)-slices.Min(row), byte(40), "%s %v", style, box)
			}
		}
	}
}

func TestAPhotoLosesItsTagsAndKeepsItsPixels(t *testing.T) {
	testkit.NeedNeural(t)
	l, dir := testkit.Library(t), t.TempDir()
	upright, err := jpeg.Decode(bytes.NewReader(testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second)))))
	require.NoError(t, err)
	redacted := func(name string, data []byte) ([]byte, image.Image) {
		source, target := testkit.File(t, dir, name, data), filepath.Join(dir, "new-"+name)
		plan, err := Analyse(t.Context(), l, source, Options{})
		require.NoError(t, err)
		_, err = plan.Mask(Choice{Style: Fill}).Render(t.Context(), source, target, jobs.Silent)
		require.NoError(t, err)
		data, err = os.ReadFile(target)
		require.NoError(t, err)
		picture, _, err := image.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		return data, picture
	}
	isBlack := func(c color.Color) bool { return color.GrayModel.Convert(c).(color.Gray).Y < 4 }

	deep := image.NewNRGBA64(image.Rect(0, 0, 481, 271))
	draw.Draw(deep, upright.Bounds(), upright, image.Point{}, draw.Src)
	deep.Set(480, 270, color.NRGBA64{1, 2, 3, 4})
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, deep))
	_, picture := redacted("deep.png", file.Bytes())
	assert.Equal(t, deep.At(480, 270), picture.At(480, 270))
	assert.Equal(t, color.NRGBA64{A: 0xffff}, picture.At(testkit.Left, 120))

	// Its EXIF tag turns it upside down, and only its face says so.
	segment := func(marker byte, body string) []byte {
		return append([]byte{0xff, marker, byte((len(body) + 2) >> 8), byte(len(body) + 2)}, body...)
	}
	exif := segment(0xe1, "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x03\x00\x00\x00\x00\x00\x00GPS and a thumbnail")
	profile := segment(0xe2, "ICC_PROFILE\x00\x01\x01sixteen bytes.. RGB and the rest")
	file.Reset()
	require.NoError(t, jpeg.Encode(&file, upright, nil))
	data, picture := redacted("turned.jpg", slices.Concat(file.Bytes()[:2], exif, profile, file.Bytes()[2:], []byte("a motion photo's video")))
	assert.True(t, isBlack(picture.At(480-testkit.Left, 270-120)))
	assert.False(t, isBlack(picture.At(testkit.Left, 120)))
	assert.NotRegexp(t, "Exif|GPS and|motion", string(data))
	assert.True(t, bytes.Contains(data, profile))
}

func TestATurnedAVIFIsPaintedWhereItsFaceIs(t *testing.T) {
	testkit.NeedNeural(t)
	dir := t.TempDir()
	photo := testkit.File(t, dir, "a.jpg", testkit.Photo(t, testkit.Clip(testkit.Stand(assets.GraceHopper, testkit.Left, 0, time.Second))))
	source, target := filepath.Join(dir, "a.avif"), filepath.Join(dir, "new.png")
	require.NoError(t, exec.Command("ffmpeg", "-i", photo, "-vf", "hflip,vflip", "-c:v", "libaom-av1", "-cpu-used", "8", source).Run())
	data, err := os.ReadFile(source)
	require.NoError(t, err)
	// FFmpeg writes no turn, so the colour box is made into a half turn, and marked as essential.
	for old, turned := range map[string]string{"colrn": "irot\x02", "\x01\x02\x83\x04": "\x01\x02\x83\x84"} {
		require.Contains(t, string(data), old)
		data = bytes.Replace(data, []byte(old), []byte(turned), 1)
	}
	require.NoError(t, os.WriteFile(source, data, 0o600))

	plan, err := Analyse(t.Context(), testkit.Library(t), source, Options{})
	require.NoError(t, err)
	_, err = plan.Mask(Choice{Style: Fill}).Render(t.Context(), source, target, jobs.Silent)
	require.NoError(t, err)
	plan, err = Analyse(t.Context(), testkit.Library(t), target, Options{})
	require.NoError(t, err)
	assert.Empty(t, plan.Tracks)
}

func TestARenderThatFailsLeavesWhatWasThere(t *testing.T) {
	dir, video := t.TempDir(), testkit.Video(t, testkit.Clip())
	target := testkit.File(t, dir, "out.mp4", []byte("earlier"))
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := (&Plan{Frames: 10}).Mask(Choice{}).Render(ctx, video, target, func(_ string, done, _ int) {
		if done == 5 {
			interrupt()
		}
	})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = (&Plan{Frames: 9}).Mask(Choice{}).Render(t.Context(), video, target, jobs.Silent)
	assert.ErrorIs(t, err, errChanged, "it has grown")
	left, _ := os.ReadDir(dir)
	assert.Len(t, left, 1)
	data, _ := os.ReadFile(target)
	assert.Equal(t, "earlier", string(data))
}

func TestSomebodyUpsideDownAmongUprightFacesIsHiddenByName(t *testing.T) {
	testkit.NeedNeural(t)
	l := testkit.Library(t)
	grace := testkit.Enrol(t, l, "Grace", assets.GraceHopper)
	portrait, err := capture.DecodePhoto(assets.GraceHopper)
	require.NoError(t, err)
	portrait, err = portrait.Turned(2)
	require.NoError(t, err)
	inverted, err := portrait.JPEG(95)
	require.NoError(t, err)
	clip := testkit.Clip(testkit.Stand(inverted, testkit.Left, 0, time.Second), testkit.Stand(assets.EileenCollins, testkit.Right, 0, time.Second))
	for _, path := range []string{testkit.File(t, t.TempDir(), "both.jpg", testkit.Photo(t, clip)), testkit.Video(t, clip)} {
		plan, err := Analyse(t.Context(), l, path, Options{Rotate: "0"})
		require.NoError(t, err)
		mask := plan.Mask(Choice{Hide: []string{grace.ID}, Style: Fill})
		assert.Greater(t, filled(mask, 0, image.Rect(testkit.Left-20, 135, testkit.Left+20, 175)), 0.9, path)
		assert.Zero(t, filled(mask, 0, headAt(testkit.Right)), path)
	}
}

func TestAPoorScrapOfATrackIsNoSecondFace(t *testing.T) {
	a, box := &analysis{pack: testkit.Pack(t, models.Classic)}, face.Box{W: 20, H: 20}
	seen := func(mean face.Vector, clear bool, length time.Duration) *found {
		return &found{standing("", box, 0, length), mean, clear}
	}
	first := seen(face.Vector{1, 0}, true, time.Second)
	assert.False(t, a.differ(first, seen(face.Vector{0, 1}, false, 200*ms)))
	assert.True(t, a.differ(first, seen(face.Vector{0, 1}, true, 200*ms)))
	assert.True(t, a.differ(first, seen(face.Vector{0, 1}, false, 400*ms)))
}
