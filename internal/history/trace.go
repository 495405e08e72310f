package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"facelive/face"
	"facelive/internal/base/jobs"
	"facelive/internal/store"
)

// Tracing is the job that reads files again which were indexed with no boxes and no thumbnail. It adds and changes no track.
const Tracing jobs.Kind = "tracing"

// wishes are the videos that await tracing. The last is served first, since somebody is looking at it.
type wishes struct {
	mutex  sync.Mutex
	videos []string
}

// WantTraced queues a video for [Tracing].
func (h *History) WantTraced(video string) {
	h.wishes.mutex.Lock()
	defer h.wishes.mutex.Unlock()
	h.wishes.videos = append(slices.DeleteFunc(h.wishes.videos, func(id string) bool { return id == video }), video)
}

// take empties the queue.
func (w *wishes) take() (videos []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	videos, w.videos = w.videos, nil
	slices.Reverse(videos)
	return videos
}

func (h *History) traceWanted(ctx context.Context) (err error) {
	for _, video := range h.wishes.take() {
		if failure := h.trace(ctx, video); !errors.Is(failure, store.ErrNotFound) { // it was forgotten meanwhile
			err = cmp.Or(err, failure)
		}
	}
	return err
}

func (h *History) trace(ctx context.Context, video string) error {
	v, err := h.store.Video(video)
	if err != nil || v.Traced {
		return err
	}
	path, err := h.Locate(video)
	if err != nil {
		return err
	}
	r, err := ReadWith(h.library.Pack)(ctx, store.File{Path: path, Video: video}, func(share float64) { h.progress("Finding where the faces are", int(1000*share), 1000) })
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	matches, err := h.matchStored(ctx, video, r.Tracks)
	if err != nil {
		return err
	}
	boxes := map[string][]store.Box{}
	for _, t := range r.Tracks {
		for _, id := range matches[t.Number] {
			boxes[id] = append(boxes[id], t.Boxes...)
		}
		if len(matches[t.Number]) == 0 && t.Start-1 <= r.ThumbnailTime && r.ThumbnailTime <= t.End+1 {
			r.Thumbnail = nil // that face may have been erased
		}
	}
	for _, own := range boxes {
		slices.SortFunc(own, func(a, b store.Box) int { return cmp.Compare(a.Milliseconds, b.Milliseconds) })
	}
	return h.store.Trace(video, r.Video.Rotate, r.Thumbnail, boxes)
}

// matchStored returns, by the numbers of a new reading's tracks, the ids of the stored ones that show the same face.
func (h *History) matchStored(ctx context.Context, video string, tracks []store.Track) (map[int][]string, error) {
	stored, err := h.store.AppearancesIn(video)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, a := range stored {
		ids = append(ids, a.ID)
	}
	if err := h.library.DescribeSightings(ctx, ids, h.progress); err != nil {
		return nil, err
	}
	matches := map[int][]string{}
	for _, a := range stored {
		samples, err := h.store.Samples(a.ID, h.network())
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		mean, _ := face.Mean(samples)
		for _, number := range sameFace(mean, store.DecidedTrack{Began: a.Start, Ended: a.End}, tracks, h.library.Pack.Thresholds().Same) {
			matches[number] = append(matches[number], a.ID)
		}
	}
	return matches, nil
}
