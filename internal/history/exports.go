package history

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"facelive/capture"
	"facelive/internal/history/export/selects"
	"facelive/internal/store"
)

// TimelineFormats write for editors, each under its name.
var TimelineFormats = map[string]func(*selects.Timeline, io.Writer) error{
	"edl": (*selects.Timeline).EDL, "fcpxml": (*selects.Timeline).FCPXML, "xmeml": (*selects.Timeline).XMEML,
}

// inVideos groups appearances by their video, and leaves out those on cameras.
func inVideos(found []store.Appearance) map[string][]store.Appearance {
	groups := map[string][]store.Appearance{}
	for _, a := range found {
		if a.Video != "" {
			groups[a.Video] = append(groups[a.Video], a)
		}
	}
	return groups
}

// probed is a video's file, or why it cannot be had.
type probed struct {
	selects.File
	err error
}

// probe opens the videos that some appearances are in. It leaves out photos.
func (h *History) probe(ctx context.Context, found []store.Appearance) (map[string]probed, error) {
	var group errgroup.Group
	var adding sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	files := map[string]probed{}
	for id := range inVideos(found) {
		group.Go(func() error {
			video, err := h.store.Video(id)
			if err != nil || video.Photo || ctx.Err() != nil {
				return err
			}
			var p probed
			if p.Path, p.err = h.Locate(id); p.err == nil {
				if p.Footage, err = capture.Probe(ctx, p.Path); err != nil {
					p.err = fmt.Errorf("%s: %w", p.Path, err)
				}
			}
			adding.Lock()
			defer adding.Unlock()
			files[id] = p
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return files, ctx.Err()
}

// AsPlayed returns appearances with their times as a player counts them: from the start of the file, which may
// come before the first frame. It also counts the files that could not be opened, whose times stay as they are.
func (h *History) AsPlayed(ctx context.Context, found []store.Appearance) (played []store.Appearance, missing int, err error) {
	files, err := h.probe(ctx, found)
	for _, a := range found {
		played = append(played, Delayed(a, files[a.Video].Lead))
	}
	for _, file := range files {
		if file.err != nil {
			missing++
		}
	}
	return played, missing, err
}

// Delayed returns an appearance that comes so much later.
func Delayed(a store.Appearance, by time.Duration) store.Appearance {
	a.Start, a.End = toMilliseconds(a.Start+by.Seconds()), toMilliseconds(a.End+by.Seconds())
	return a
}

// Timeline returns the selects of the appearances that are in videos, with the files in order of recording.
func (h *History) Timeline(ctx context.Context, title string, found []store.Appearance) (*selects.Timeline, error) {
	files, err := h.probe(ctx, found)
	if err != nil {
		return nil, err
	}
	var ordered []selects.File
	places := map[string]int{}
	for _, a := range slices.SortedStableFunc(slices.Values(found), func(a, b store.Appearance) int { return a.Recorded.Compare(b.Recorded.Time) }) {
		file, isVideo := files[a.Video]
		if file.err != nil {
			return nil, file.err
		}
		if !isVideo {
			continue
		}
		if _, placed := places[a.Video]; !placed {
			places[a.Video], ordered = len(ordered), append(ordered, file.File)
		}
		own := &ordered[places[a.Video]]
		own.Appearances = append(own.Appearances, selects.Appearance{Name: Who(a), Start: a.Start, End: a.End})
	}
	if len(ordered) == 0 {
		return nil, Mistake("a timeline needs an appearance in an indexed video, and there is none")
	}
	return selects.New(title, ordered), nil
}

// Who names an appearance for a reader.
func Who(a store.Appearance) string {
	switch {
	case a.Name != nil:
		return *a.Name
	case a.Stranger != nil:
		return fmt.Sprintf("(stranger %d)", *a.Stranger)
	}
	return "(no name)"
}

// Title says what some appearances are of: their one person, or else their one file.
func Title(found []store.Appearance) string {
	differ := func(key func(store.Appearance) string) bool {
		return len(found) == 0 || slices.ContainsFunc(found, func(a store.Appearance) bool { return key(a) != key(found[0]) })
	}
	switch {
	case !differ(Who) && found[0].Name != nil:
		return *found[0].Name
	case !differ(func(a store.Appearance) string { return a.Source }):
		return strings.TrimSuffix(filepath.Base(found[0].Source), filepath.Ext(found[0].Source))
	}
	return "Appearances"
}
