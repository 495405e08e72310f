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
	if err == nil {
		err = a.still(upright, 0, append(faces, small...))
	}
	for quarters := 1; quarters < 4 && err == nil; quarters++ {
		err = a.otherWayUp(upright, quarters)
	}
	return err
}

func turnBetween(f, upright *capture.Frame) (quarters int, err error) {
	for ; quarters < 3; quarters++ {
		if there, err := f.Turned(quarters); err != nil || there.Width == upright.Width && slices.Equal(there.Pix, upright.Pix) {
			return quarters, err
		}
	}
	return quarters, nil
}

func (a *analysis) otherWayUp(upright *capture.Frame, quarters int) error {
	f, err := upright.Turned(quarters)
	if err != nil {
		return err
	}
	faces, err := detect.InPhoto(a.pack, f)
	if err != nil {
		return err
	}
	const convincing = 0.8 // the scenery gets three more chances to pass for a face
	return a.still(f, quarters, slices.DeleteFunc(faces, func(d face.Detection) bool { return d.Score < convincing }))
}

// still adds the faces that are new, from a picture that is turned by some quarters from upright.
func (a *analysis) still(f *capture.Frame, quarters int, faces []face.Detection) error {
	share := func(s spot) spot {
		return spot{box: turned(scaled(s.box, 1/float64(f.Width), 1/float64(f.Height)), -quarters)}
	}
	var known []face.Box
	for _, t := range a.found {
		known = append(known, t.path[0].box)
	}
	var fresh []face.Detection
	for _, d := range faces {
		box := share(spot{box: d.Box}).box
		if d.Box.W >= a.MinFace && !slices.ContainsFunc(known, func(other face.Box) bool { return box.IoU(other) > 0.3 || box.Covered(other) > 0.7 }) {
			fresh, known = append(fresh, d), append(known, box)
		}
	}
	p := a.newPipeline(pipeline.Options{LastTrack: len(a.found)}, func(t pipeline.Track) { a.add(t, share) })
	defer p.Flush()
	_, err := p.Still(f, fresh)
	return err
}
