package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"facelive/capture"
	"facelive/internal/store"
)

// Clip is a part of an indexed video.
type Clip struct {
	Video    string
	From, To time.Duration
}

// Clips returns the clips that show some appearances, which are in order of file and
// time. Each has a little room around it, and those that nearly touch are one.
func Clips(appearances []store.Appearance) (clips []Clip) {
	const room = 500 * time.Millisecond
	at := func(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
	for _, a := range appearances {
		if a.Video == "" { // a camera keeps no video
			continue
		}
		c := Clip{a.Video, max(at(a.Start)-room, 0), at(a.End) + room}
		if n := len(clips) - 1; n >= 0 && clips[n].Video == c.Video && c.From <= clips[n].To+room {
			clips[n].To = max(clips[n].To, c.To)
		} else {
			clips = append(clips, c)
		}
	}
	return clips
}

// WriteReel joins clips, with their sound, in an MP4 file of the first one's size. It
// leaves out photos, and returns the reel's length. An earlier file stays until the new one is whole.
func (h *History) WriteReel(ctx context.Context, clips []Clip, output string) (length time.Duration, err error) {
	r := reel{}
	err = h.writeReel(ctx, &r, clips, output)
	return r.length, err
}

// WritePiece is like [History.WriteReel] for one clip. It returns the time in the video of the piece's first frame.
func (h *History) WritePiece(ctx context.Context, c Clip, output string) (start time.Duration, err error) {
	r := reel{}
	err = h.writeReel(ctx, &r, []Clip{c}, output)
	return r.start, err
}

func (h *History) writeReel(ctx context.Context, r *reel, clips []Clip, output string) error {
	sources := map[string]store.Video{} // by id, each with a path that holds it now
	var moving []Clip
	for _, c := range clips { // a missing file is better found now than after an hour
		v, err := h.store.Video(c.Video)
		if err == nil && !v.Photo {
			moving = append(moving, c)
			v.Source, err = h.Locate(c.Video)
			sources[c.Video] = v
		}
		if err != nil {
			return err
		}
	}
	file, err := renameio.NewPendingFile(output, renameio.WithTempDir(filepath.Dir(output)), renameio.WithPermissions(0o644), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", output, cmp.Or(errors.Unwrap(err), err))
	}
	defer file.Cleanup() //nolint:errcheck // only after a failure is there anything to remove
	r.output = file.Name()
	if err := h.cut(ctx, r, moving, sources); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func (h *History) cut(ctx context.Context, r *reel, clips []Clip, sources map[string]store.Video) (err error) {
	defer func() { err = errors.Join(err, r.close()) }()
	for i, c := range clips {
		h.progress("Cutting the reel", i, len(clips))
		if err := r.add(ctx, sources[c.Video], c); err != nil {
			return fmt.Errorf("%s: %w", sources[c.Video].Source, err)
		}
	}
	if r.recorder == nil {
		return Mistake("there is no video to make a reel of")
	}
	return nil
}

type reel struct {
	output   string
	recorder *capture.Recorder
	length   time.Duration
	start    time.Duration // of its first frame, in that one's video

	path  string
	video *capture.Video // stays open between its clips, since some formats can be read only from the start
}

func (r *reel) add(ctx context.Context, v store.Video, c Clip) error {
	if v.Source != r.path {
		video, err := capture.OpenFile(ctx, v.Source)
		if err != nil {
			return err
		}
		if r.video != nil {
			r.video.Close()
		}
		r.path, r.video = v.Source, video
	}
	first, err := r.video.SkipTo(c.From)
	shift := r.length - first
	for at := first; err == nil && at <= max(c.To, first); at, err = r.video.Next() {
		f, err := r.video.Frame()
		if err == nil {
			f, err = f.Turned(v.Rotate / 90)
		}
		if err != nil {
			return err
		}
		if r.recorder == nil {
			r.recorder, r.start = capture.NewRecorder(r.output, r.video.Interval(), nil), first
		}
		if at == first {
			r.recorder.Splice(r.video, first, r.length)
		}
		f.Time += shift
		if err := r.recorder.Write(f); err != nil {
			return err
		}
		r.length = f.Time + r.video.Interval()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}

func (r *reel) close() (err error) {
	if r.recorder != nil {
		err = r.recorder.Close()
	}
	if r.video != nil {
		r.video.Close()
	}
	return err
}
