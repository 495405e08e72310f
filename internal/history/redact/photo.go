package redact

import (
	"slices"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/pipeline"
)

// photo searches a picture every way up, since somebody in it may be lying down, and then once more for small faces.
func (a *analysis) photo(f *capture.Frame) error {
	a.plan = Plan{Photo: true, Width: f.Width, Height: f.Height, Frames: 1}
	upright, faces, err := a.Rotate.Photo(a.pack, f)
	if err != nil {
		return err
	}
	small, err := detect.NewScanner(a.pack, detect.Limits{MinFace: 1}).Find(upright, nil)
	if err != nil {
		return err
	}
	a.plan.Quarters, err = turnBetween(f, upright)
	ways := [4]way{{upright, append(faces, small...), 0}}
	for quarters := 1; quarters < 4 && err == nil; quarters++ {
		ways[quarters], err = a.otherWayUp(upright, quarters)
	}
	for i := 0; i < len(ways) && err == nil; i++ {
		w := ways[i]
		// A face that is upside down is often found as it lies, and then described as somebody else.
		w.faces = slices.DeleteFunc(slices.Clone(w.faces), func(d face.Detection) bool {
			return slices.ContainsFunc(ways[:], func(other way) bool { return other.quarters != w.quarters && other.beats(d, w) })
		})
		err = a.still(w)
	}
	return err
}

// way is a photo turned by some quarters from upright, with the faces that are found so.
type way struct {
	frame    *capture.Frame
	faces    []face.Detection
	quarters int
}

func (w way) share(s spot) spot {
	return spot{box: turned(scaled(s.box, 1/float64(w.frame.Width), 1/float64(w.frame.Height)), -w.quarters)}
}

// beats reports whether it shows a face clearly better than the way in which that was found.
func (w way) beats(d face.Detection, in way) bool {
	const clearly = 0.01
	box := in.share(spot{box: d.Box}).box
	return slices.ContainsFunc(w.faces, func(own face.Detection) bool {
		return own.Score > d.Score+clearly && w.share(spot{box: own.Box}).box.IoU(box) > 0.3
	})
}

func turnBetween(f, upright *capture.Frame) (quarters int, err error) {
	for ; quarters < 3; quarters++ {
		if there, err := f.Turned(quarters); err != nil || there.Width == upright.Width && slices.Equal(there.Pix, upright.Pix) {
			return quarters, err
		}
	}
	return quarters, nil
}

func (a *analysis) otherWayUp(upright *capture.Frame, quarters int) (way, error) {
	f, err := upright.Turned(quarters)
	if err != nil {
		return way{}, err
	}
	faces, err := detect.InPhoto(a.pack, f)
	const convincing = 0.8 // the scenery gets three more chances to pass for a face
	return way{f, slices.DeleteFunc(faces, func(d face.Detection) bool { return d.Score < convincing }), quarters}, err
}

// still adds the faces that are new.
func (a *analysis) still(w way) error {
	var known []face.Box
	for _, t := range a.found {
		known = append(known, t.path[0].box)
	}
	var fresh []face.Detection
	for _, d := range w.faces {
		box := w.share(spot{box: d.Box}).box
		if d.Box.W >= a.MinFace && !slices.ContainsFunc(known, func(other face.Box) bool { return box.IoU(other) > 0.3 || box.Covered(other) > 0.7 }) {
			fresh, known = append(fresh, d), append(known, box)
		}
	}
	p := a.newPipeline(pipeline.Options{LastTrack: len(a.found)}, func(t pipeline.Track) { a.add(t, w.share) })
	defer p.Flush()
	_, err := p.Still(w.frame, fresh)
	return err
}
