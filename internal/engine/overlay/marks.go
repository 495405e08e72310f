package overlay

import (
	"image"
	"math"

	"facelive/face"
	"facelive/internal/engine/pipeline"
	"facelive/recognize"
)

// Mark is a face's box and verdict, for a player that draws them itself.
type Mark struct {
	Track int `json:"track"`
	// Box is left, top, width and height, as shares of the picture, so that it suits a stream of any size.
	Box    [4]float64       `json:"box"`
	Status recognize.Status `json:"status"`
	Name   string           `json:"name,omitempty"`
	Person string           `json:"person,omitempty"`
	Flaw   string           `json:"flaw,omitempty"`
}

// boxMargin keeps a box's line off the face.
const boxMargin = 1.1

// Marks returns what [Draw] would draw on a frame of that size.
func Marks(faces []pipeline.Face, width, height int) []Mark {
	share := func(pixels float64, of int) float64 { return math.Round(1e4*pixels/float64(of)) / 1e4 }
	marks := []Mark{}
	for _, f := range faces {
		if !isMarked(f, width, height) {
			continue
		}
		b := f.Box.Grow(boxMargin)
		mark := Mark{
			Track: f.Track, Box: [4]float64{share(b.X, width), share(b.Y, height), share(b.W, width), share(b.H, height)},
			Status: f.Verdict.Status, Name: f.Verdict.Name, Person: f.Verdict.Person,
		}
		if mark.Status == recognize.Undecided {
			mark.Flaw = string(f.Flaw)
		}
		marks = append(marks, mark)
	}
	return marks
}

// isMarked reports whether a face gets a box. One whose middle has left the picture does not.
func isMarked(f pipeline.Face, width, height int) bool {
	picture := face.Box{W: float64(width), H: float64(height)}
	return f.Track != 0 && !f.Hidden && !f.Verdict.Dismissed && picture.Contains(f.Box.Centre())
}

// placeLabel returns a place beside a box that lies in the picture and covers no other label, if there is one.
func placeLabel(size image.Point, box, picture image.Rectangle, taken []image.Rectangle) (image.Rectangle, bool) {
	x := max(min(box.Min.X, picture.Max.X-size.X), 0)
	for row := range 3 {
		for _, y := range []int{box.Max.Y + row*size.Y, box.Min.Y - (row+1)*size.Y} {
			place := image.Rectangle{Max: size}.Add(image.Pt(x, max(min(y, picture.Max.Y-size.Y), 0)))
			free := true
			for _, other := range taken {
				free = free && !place.Overlaps(other)
			}
			if free {
				return place, true
			}
		}
	}
	return image.Rectangle{}, false
}
