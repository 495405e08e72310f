package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"

	"facelive/capture"
	"facelive/internal/base/jobs"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/models"
)

// Reading is all that is kept of a file. Workers send it in gob form, so its fields keep their names.
type Reading struct {
	Video   store.Video
	Tracks  []store.Track
	Damaged bool
	// Thumbnail is a JPEG of the frame at ThumbnailTime, in seconds.
	Thumbnail     []byte
	ThumbnailTime float64
}

// reading is a [Reading] under way.
type reading struct {
	Reading
	cover cover
	paths [][]pipeline.Position // of each of the tracks
}

// A Reader reads a file, and tells progress what share of it is done. It is safe for concurrent use.
type Reader func(ctx context.Context, file store.File, progress func(share float64)) (Reading, error)

// Digest returns the id of a file's content.
func Digest(ctx context.Context, path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return "", cmp.Or(errors.Unwrap(err), errors.New("not an ordinary file"))
	}
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%016x", hash.Sum64()), cmp.Or(ctx.Err(), err)
}

// ReadWith returns the reader that works on this machine.
func ReadWith(pack *models.Pack) Reader {
	return func(ctx context.Context, file store.File, progress func(float64)) (Reading, error) {
		var r reading
		r.Video = store.Video{ID: file.Video, Pack: pack.Base(), Recorded: store.Moment{Time: time.Unix(0, file.Modified)}, Traced: true}
		var keepErr error
		p := pipeline.New(pack, pipeline.Nobody, pipeline.Options{KeepCrops: true, KeepPath: true, Rotate: pipeline.Rotation(file.Rotate)}, func(e pipeline.Event) {
			if e.Kind == pipeline.Ended {
				keepErr = cmp.Or(keepErr, r.keep(e.Track))
			}
		})
		err := r.play(ctx, p, file.Path, progress)
		if err = cmp.Or(err, keepErr); err == nil {
			err = r.finish()
		}
		return r.Reading, err
	}
}

// Turned returns the reader that turns every file by a rotation.
func (read Reader) Turned(rotation pipeline.Rotation) Reader {
	return func(ctx context.Context, file store.File, progress func(float64)) (Reading, error) {
		file.Rotate = string(rotation)
		return read(ctx, file, progress)
	}
}

func (r *reading) play(ctx context.Context, p *pipeline.Pipeline, path string, progress func(float64)) error {
	photo, err := capture.ReadPhoto(path)
	r.Video.Photo = err == nil
	if r.Video.Photo {
		defer p.Flush()
		r.cover.frame, err = p.Photo(photo)
		r.Video.Rotate = 90 * quartersBetween(photo, r.cover.frame)
	}
	if !errors.Is(err, capture.ErrNotPhoto) {
		return err
	}
	return p.PlayFile(ctx, path, func(video *capture.Video) error { return r.playVideo(ctx, p, video, progress) })
}

// quartersBetween returns how far a picture was turned to give another.
func quartersBetween(from, to *capture.Frame) int {
	for quarters := 1; quarters < 4 && to != nil && to != from; quarters++ {
		if turned, err := from.Turned(quarters); err == nil && turned.Width == to.Width && bytes.Equal(turned.Pix, to.Pix) {
			return quarters
		}
	}
	return 0
}

func (r *reading) playVideo(ctx context.Context, p *pipeline.Pipeline, video *capture.Video, progress func(float64)) error {
	if recorded, known := video.Recorded(); known {
		r.Video.Recorded.Time = recorded
	}
	r.cover, r.Video.Rotate = cover{}, 90*p.Rotation().Quarters() // this may be a second pass, with the frames turned
	length, interval := video.Duration(), video.Interval()
	began := time.Now()
	err := p.Play(ctx, video, false, func(f *capture.Frame) error {
		jobs.Yield(ctx, began)
		began = time.Now()
		r.Video.Length = (f.Time + interval).Round(time.Millisecond).Seconds()
		r.cover.offer(f, p.Faces(f.Time), length)
		if length > 0 {
			progress(min(f.Time.Seconds()/length.Seconds(), 1))
		}
		return nil
	})
	r.Damaged = video.Damaged()
	return err
}

func (r *reading) keep(t pipeline.Track) error {
	crops, err := Crops(t)
	if err != nil {
		return err
	}
	record := t.Record("")
	r.Tracks = append(r.Tracks, store.Track{Number: t.ID, Start: record.Start, End: record.End, Samples: t.Samples, Picture: t.Picture, Best: crops[0], Others: crops[1:]})
	r.paths = append(r.paths, t.Path)
	return nil
}

// finish adds what needs the upright picture.
func (r *reading) finish() (err error) {
	f := r.cover.frame
	if f == nil {
		return nil
	}
	for i, path := range r.paths {
		r.Tracks[i].Boxes = boxesOf(path, image.Pt(f.Width, f.Height))
	}
	r.ThumbnailTime = f.Time.Seconds()
	r.Thumbnail, err = thumbnailOf(f)
	return err
}
