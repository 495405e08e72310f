package enroll

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"facelive/capture"
	"facelive/face"
	"facelive/internal/engine/pipeline"
)

const (
	// photosPerSet is how many of a video's or a track's samples are enrolled.
	photosPerSet = 6
	// mostFaces ends the reading of a video that is plainly not of one person.
	mostFaces = 50
)

// videoFace gathers the tracks of one face in a video.
type videoFace struct {
	samples []face.Sample
	crops   []pipeline.Crop
	first   time.Duration
	x       float64 // where it was then
	weight  float64 // time on screen, by size
}

func (e *Enroller) inVideo(ctx context.Context, path string) (Found, error) {
	var faces []*videoFace
	p := pipeline.New(e.library.Pack, pipeline.Nobody, pipeline.Options{KeepCrops: true, KeepPath: true, Rotate: e.options.Rotate}, func(event pipeline.Event) {
		if event.Kind == pipeline.Ended {
			faces = e.gather(faces, event.Track)
		}
	})
	err := p.PlayFile(ctx, path, func(video *capture.Video) error {
		return p.Play(ctx, video, false, func(*capture.Frame) error {
			if len(faces) > mostFaces {
				return errors.New("too many faces; use a clip of this person alone")
			}
			return nil
		})
	})
	if err != nil {
		return Found{}, err
	}

	slices.SortStableFunc(faces, func(a, b *videoFace) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.x, b.x)) })
	found := Found{isVideo: true}
	var times []string
	for _, a := range faces {
		found.Faces, found.weights = append(found.Faces, a.crops), append(found.weights, a.weight)
		times = append(times, fmt.Sprintf("%.1f s", a.first.Seconds()))
	}
	found.order = "as they first appear (at " + strings.Join(times, ", ") + "), and then from the left"
	return found, nil
}

// gather adds a track to the videoFace whom it shows, or to a new one.
func (e *Enroller) gather(faces []*videoFace, t pipeline.Track) []*videoFace {
	mean, _ := face.Mean(t.Samples)
	i := slices.IndexFunc(faces, func(a *videoFace) bool {
		other, _ := face.Mean(a.samples)
		return e.library.Pack.ThresholdMetric().Cosine(mean, other) > e.library.Pack.Thresholds().Same
	})
	if i < 0 {
		i, faces = len(faces), append(faces, &videoFace{first: t.Start})
	}
	a := faces[i]
	if t.Start <= a.first {
		a.first, a.x = t.Start, t.Path[0].Box.Centre().X
	}
	a.weight += ((t.End - t.Start).Seconds() + 0.1) * t.Box.Side()
	a.samples, a.crops = Best(slices.Concat(a.samples, t.Samples), slices.Concat(a.crops, t.Crops))
	return faces
}

// Best picks the samples of a set that are worth enrolling, with their crops: the
// best first, and then whichever is good and adds most to those taken.
func Best(samples []face.Sample, crops []pipeline.Crop) ([]face.Sample, []pipeline.Crop) {
	var taken []face.Sample
	var takenCrops []pipeline.Crop
	for range photosPerSet {
		best, bestWorth := -1, 0.0
		for i, s := range samples {
			novelty := 0.3
			for _, t := range taken {
				novelty = min(novelty, 1-s.Vector.Dot(t.Vector))
			}
			const twin = 0.005
			fit := len(taken) == 0 || s.Quality > 0.6*taken[0].Quality && novelty > twin && !slices.Contains(takenCrops, crops[i])
			if worth := s.Quality * s.Quality * novelty; fit && worth > bestWorth {
				best, bestWorth = i, worth
			}
		}
		if best < 0 {
			break
		}
		taken, takenCrops = append(taken, samples[best]), append(takenCrops, crops[best])
	}
	return taken, takenCrops
}
