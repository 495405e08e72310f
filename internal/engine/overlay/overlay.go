// Package overlay draws boxes and names on frames, and hides faces in them.
package overlay

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

// Blur says whose faces are hidden.
type Blur string

// The kinds of blur.
const (
	BlurNone      Blur = "none"
	BlurStrangers Blur = "strangers" // everyone who has no name yet
	BlurAll       Blur = "all"
)

// UnmarshalText accepts the name of a kind of blur, in any letter case.
func (b *Blur) UnmarshalText(text []byte) error {
	switch kind := Blur(strings.ToLower(string(text))); kind {
	case BlurNone, BlurStrangers, BlurAll:
		*b = kind
		return nil
	}
	return fmt.Errorf("there is no blur %q; choose none, strangers or all", text)
}

// MarshalText implements [encoding.TextMarshaler].
func (b Blur) MarshalText() ([]byte, error) { return []byte(b), nil }

// Covers reports whether it hides every face that another hides.
func (b Blur) Covers(other Blur) bool { return b == other || b == BlurAll || other == BlurNone }

// Hides reports whether a face of this status is hidden.
func (b Blur) Hides(status recognize.Status) bool {
	return b == BlurAll || b == BlurStrangers && status != recognize.Known
}

// colour is Y, U and V in video range.
type colour [3]byte

var (
	white   = colour{235, 128, 128}
	colours = map[recognize.Status]colour{
		recognize.Known:     {98, 118, 84},  // green
		recognize.Unknown:   {107, 82, 178}, // amber
		recognize.Undecided: {100, 138, 122},
	}
)

// Plain returns a copy of the frame, shrunk if need be to fit a size, with faces hidden as blur says and none marked.
func Plain(f *capture.Frame, faces []pipeline.Face, blur Blur, width, height int) (capture.View, error) {
	view, err := f.Fit(width, height)
	if err != nil {
		return view, err
	}
	for _, shown := range faces {
		if blur.Hides(shown.Verdict.Status) {
			pixelate(view.Frame, boxIn(view, shown).Grow(1.5).Rect())
		}
	}
	return view, nil
}

// Draw is like [Plain], with the faces marked.
func Draw(f *capture.Frame, faces []pipeline.Face, blur Blur, width, height int) (*capture.Frame, error) {
	view, err := Plain(f, faces, blur, width, height)
	if err != nil {
		return nil, err
	}
	size := max(min(view.Width, view.Height)/40, 13)
	faces = slices.DeleteFunc(slices.Clone(faces), func(shown pipeline.Face) bool { return !isMarked(shown, f.Width, f.Height) })
	boxes := make([]image.Rectangle, len(faces))
	for i, shown := range faces {
		// Edges are rounded to even pixels, since the colour planes have half the resolution.
		r := boxIn(view, shown).Grow(boxMargin).Rect()
		boxes[i] = image.Rect(r.Min.X&^1, r.Min.Y&^1, r.Max.X&^1, r.Max.Y&^1)
		drawBox(view.Frame, boxes[i], max(size/8&^1, 2), colours[shown.Verdict.Status])
	}
	var taken []image.Rectangle
	for i, shown := range faces { // after all boxes, so that none strikes a name through
		text := label(shown)
		if text == "" {
			continue
		}
		mask := sharedTypesetter().mask(caption{text, size})
		if place, found := placeLabel(mask.Rect.Size(), boxes[i], view.Bounds(), taken); found {
			taken = append(taken, place)
			drawLabel(view.Frame, mask, place.Min, colours[shown.Verdict.Status])
		}
	}
	return view.Frame, nil
}

func boxIn(view capture.View, shown pipeline.Face) face.Box {
	return face.Detection{Box: shown.Box}.Moved(view.FromSource).Box
}

func label(shown pipeline.Face) string {
	const longest = 40
	switch name := []rune(shown.Verdict.Name); {
	case len(name) > longest:
		return string(name[:longest-1]) + "…"
	case shown.Verdict.Status == recognize.Unknown:
		return "unknown"
	case shown.Verdict.Status == recognize.Undecided:
		return string(shown.Flaw)
	default:
		return string(name)
	}
}

func drawBox(f *capture.Frame, box image.Rectangle, thickness int, c colour) {
	inner := box.Inset(thickness)
	fillRect(f, image.Rect(box.Min.X, box.Min.Y, box.Max.X, inner.Min.Y), c)
	fillRect(f, image.Rect(box.Min.X, inner.Max.Y, box.Max.X, box.Max.Y), c)
	fillRect(f, image.Rect(box.Min.X, box.Min.Y, inner.Min.X, box.Max.Y), c)
	fillRect(f, image.Rect(inner.Max.X, box.Min.Y, box.Max.X, box.Max.Y), c)
}

func drawLabel(f *capture.Frame, mask *image.Alpha, corner image.Point, c colour) {
	w, h := mask.Rect.Dx(), mask.Rect.Dy()
	fillRect(f, mask.Rect.Add(corner), c)
	for y := range min(h, f.Height-corner.Y) {
		for x := range min(w, f.Width-corner.X) {
			ink := int(mask.Pix[y*mask.Stride+x])
			f.Pix[(corner.Y+y)*f.Width+corner.X+x] = byte((ink*int(white[0]) + (255-ink)*int(c[0])) / 255)
		}
	}
}

// rows calls do with each row of a rectangle in one plane.
func rows(f *capture.Frame, plane int, r image.Rectangle, do func([]byte)) {
	if plane > 0 {
		r = image.Rectangle{r.Min.Div(2), r.Max.Div(2)}
	}
	p := f.Plane(plane)
	r = r.Intersect(p.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		do(p.Pix[p.PixOffset(r.Min.X, y):][:r.Dx()])
	}
}

func fillRect(f *capture.Frame, r image.Rectangle, c colour) {
	for plane, value := range c {
		rows(f, plane, r, func(row []byte) {
			for i := range row {
				row[i] = value
			}
		})
	}
}

// pixelate leaves about five blocks across, however large the face, which is too few to recognise it.
func pixelate(f *capture.Frame, r image.Rectangle) {
	side := max(r.Dx()/5+1, 4) &^ 1
	for y := r.Min.Y &^ 1; y < r.Max.Y; y += side {
		for x := r.Min.X &^ 1; x < r.Max.X; x += side {
			block := image.Rect(x, y, x+side, y+side)
			var mean colour
			for plane := range mean {
				var sum, n int
				rows(f, plane, block, func(row []byte) {
					for _, v := range row {
						sum += int(v)
					}
					n += len(row)
				})
				mean[plane] = byte(sum / max(n, 1))
			}
			fillRect(f, block, mean)
		}
	}
}
