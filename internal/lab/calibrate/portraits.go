package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/enroll"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/models"
	"facelive/recognize"
)

// Sitter is somebody whose photos a pack is calibrated on.
type Sitter struct {
	Name      string
	Kind      int // the index of their folder
	Portraits []Portrait
}

// Portrait is one photo, both as it would be enrolled and as a camera might see it.
type Portrait struct {
	First, Second recognize.Photo // by each network
	Turn          float64
	Visits        []Visit
}

// ReadSitters describes the photos in some folders. Within each, a folder is one person, and so is
// each photo that lies beside those. It also returns how many files showed no face.
func ReadSitters(ctx context.Context, pack *models.Pack, folders []string, progress jobs.Progress) (sitters []Sitter, skipped int, err error) {
	type file struct {
		path     string
		portrait *Portrait
	}
	var files []file
	for kind, folder := range folders {
		people, loose, err := enroll.Folder(folder)
		if err != nil {
			return nil, 0, err
		}
		for _, path := range loose {
			people = append(people, enroll.Job{Name: filepath.Base(path), Files: []string{path}})
		}
		for _, p := range people {
			s := Sitter{fmt.Sprint(kind, "/", p.Name), kind, make([]Portrait, len(p.Files))}
			for i, path := range p.Files {
				files = append(files, file{path, &s.Portraits[i]})
			}
			sitters = append(sitters, s)
		}
	}
	err = jobs.Each(ctx, files, "Describing photos", progress, func(f file) (err error) {
		if picture, unreadable := capture.ReadPhoto(f.path); unreadable == nil {
			*f.portrait, err = describePortrait(pack, picture)
		}
		return err
	})
	for i, s := range sitters {
		sitters[i].Portraits = slices.DeleteFunc(s.Portraits, func(p Portrait) bool { return p.First == nil })
		skipped += len(s.Portraits) - len(sitters[i].Portraits)
	}
	return sitters, skipped, err
}

// describePortrait takes the face that is largest and nearest the middle. With none, it returns a zero portrait.
func describePortrait(pack *models.Pack, picture *capture.Frame) (p Portrait, err error) {
	const enough = 1280 // pixels a side
	view, err := picture.Fit(enough, enough)
	if err != nil {
		return p, err
	}
	found, err := detect.InPhoto(pack, view.Frame)
	if err != nil || len(found) == 0 {
		return p, err
	}
	middle := face.Point{X: float64(view.Width) / 2, Y: float64(view.Height) / 2}
	prominence := func(d face.Detection) float64 { return d.Box.W - d.Box.Centre().Distance(middle) }
	d := slices.MaxFunc(found, func(a, b face.Detection) int { return cmp.Compare(prominence(a), prominence(b)) })
	crop, err := pipeline.NewCrop(view.Frame, d)
	if err != nil {
		return p, err
	}
	photos, err := enroll.Describe(pack, "", []pipeline.Crop{crop})
	if err == nil && pack.Second() != nil {
		p.Second, err = gallery.Describe(pack.Second(), photos[0])
	}
	if err != nil {
		return p, err
	}
	p.First, p.Turn = photos[0].Vectors, detect.Assess(crop.Picture, crop.Detection).Turn
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(photos[0].Crop)), 1))
	for _, widths := range [][2]float64{{16, 32}, {32, 110}} { // from afar, and from near
		width := widths[0] * math.Pow(widths[1]/widths[0], random.Float64())
		visit, err := stageVisit(pack, crop, min(width, crop.Detection.Box.W), random)
		if err != nil {
			return p, err
		}
		if len(visit.Samples) > 0 {
			p.Visits = append(p.Visits, visit)
		}
	}
	return p, nil
}

// stageVisit makes a short track from a photo: copies of about one width, each compressed and detected anew.
func stageVisit(pack *models.Pack, crop pipeline.Crop, width float64, random *rand.Rand) (v Visit, err error) {
	for i := range min(max(int(140/width), 3), 6) { // a small face gets more samples, as it does live
		frame, expected, err := gallery.Degrade(crop.Picture, crop.Detection, width*(1+0.04*random.NormFloat64()), random)
		if err != nil {
			return v, err
		}
		found, err := detect.NewScanner(pack, detect.Limits{}).Find(frame, []face.Box{expected.Box})
		if err != nil {
			return v, err
		}
		if len(found) == 0 || found[0].Box.IoU(expected.Box) < 0.3 {
			continue
		}
		d, look := found[0], detect.Assess(frame, found[0])
		sample := look.Sample(d)
		sample.Time = time.Duration(i) * time.Second / 3
		sample.Vector, err = pack.Describe(frame, d.Landmarks, i%2 == 1)
		if err == nil && len(v.Second) < recognize.SecondCrops {
			err = v.addSecond(pack, sample, pipeline.Crop{Picture: frame, Detection: d})
		}
		if err != nil {
			return v, err
		}
		v.Samples = append(v.Samples, sample)
	}
	return v, nil
}
