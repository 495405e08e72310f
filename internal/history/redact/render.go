package redact

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"facelive/capture"
	"facelive/internal/base/jobs"
)

// What can be written. The first of each is for a source of any other kind.
var (
	videoExtensions = []string{".mp4", ".m4v", ".mov", ".mkv"}
	photoExtensions = []string{".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff"}
)

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Writes reports whether a path names a kind of file that can be written, and whether that is a photo.
func Writes(path string) (can, photo bool) {
	photo = slices.Contains(photoExtensions, extensionOf(path))
	return photo || slices.Contains(videoExtensions, extensionOf(path)), photo
}

// IsPhoto reports whether a file is a photo. Anything else that can be read may be a video.
func IsPhoto(path string) (bool, error) {
	_, err := capture.ReadPhoto(path)
	if errors.Is(err, capture.ErrNotPhoto) {
		return false, nil
	}
	return err == nil, err
}

// Extensions returns those under which to write a source when the user names none. The next is for when
// one fails with [errors.ErrUnsupported], as it does if the container cannot hold the sound.
func Extensions(source string, photo bool) []string {
	switch can, asPhoto := Writes(source); {
	case can && photo && asPhoto:
		return []string{filepath.Ext(source)}
	case photo && slices.Contains([]string{".gif", ".bmp"}, extensionOf(source)):
		return []string{".png"}
	case photo:
		return photoExtensions[:1]
	case can && !asPhoto:
		return []string{filepath.Ext(source), ".mkv"}
	}
	return []string{videoExtensions[0], ".mkv"}
}

// Render writes the source, which the mask's plan must be of, with its faces hidden. The target appears
// whole or not at all. The notes say what could not be kept.
func (m *Mask) Render(ctx context.Context, source, target string, progress jobs.Progress) (notes []string, err error) {
	partial := filepath.Join(filepath.Dir(target), ".facelive-"+uuid.NewString()+extensionOf(target))
	defer os.Remove(partial)
	if m.plan.Photo {
		err = m.renderPhoto(source, partial)
	} else {
		notes, err = m.renderVideo(ctx, source, partial, progress)
	}
	if err == nil {
		err = flush(partial)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil {
		err = os.Rename(partial, target)
	}
	if failure, ok := errors.AsType[*os.PathError](err); ok { // its path is of no use to a user
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", filepath.Base(target), err)
	}
	return notes, nil
}

// RenderAs is like [Mask.Render], and adds to a stem the extension that suits the source. claim may refuse a target.
func (m *Mask) RenderAs(ctx context.Context, source, stem string, claim func(target string) error, progress jobs.Progress) (target string, notes []string, err error) {
	for _, extension := range Extensions(source, m.plan.Photo) {
		target = stem + extension
		if err = claim(target); err == nil {
			notes, err = m.Render(ctx, source, target, progress)
		}
		if !errors.Is(err, errors.ErrUnsupported) {
			break
		}
	}
	return target, notes, err
}

// flush finds the full disk that a network's file system reports only late.
func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

var errChanged = errors.New("the source has changed since its faces were found")

func (m *Mask) renderVideo(ctx context.Context, source, target string, progress jobs.Progress) ([]string, error) {
	video, err := capture.OpenFile(ctx, source)
	if err != nil {
		return nil, err
	}
	defer video.Close()
	step, frames, began := "Hiding the faces in "+filepath.Base(source), 0, time.Now()
	notes, err := video.Rewrite(target, func(f *capture.Frame) []image.Rectangle {
		frames++
		progress(step, frames, m.plan.Frames)
		jobs.Yield(ctx, began)
		began = time.Now()
		return m.Paint(f)
	})
	if err == nil && frames != m.plan.Frames { // a recording that is still growing would end in bare faces
		err = errChanged
	}
	return notes, err
}

// OfPhoto reports whether the mask is for a photo.
func (m *Mask) OfPhoto() bool { return m.plan.Photo }

// Preview returns the source's frame at a time as it will be rendered.
func (m *Mask) Preview(ctx context.Context, source string, at time.Duration) (*capture.Frame, error) {
	f, err := m.frame(ctx, source, at)
	if err == nil {
		m.Paint(f)
	}
	return f, err
}

func (m *Mask) frame(ctx context.Context, source string, at time.Duration) (*capture.Frame, error) {
	if m.plan.Photo {
		return capture.ReadPhoto(source)
	}
	video, err := capture.OpenFile(ctx, source)
	if err != nil {
		return nil, err
	}
	defer video.Close()
	const rounding = time.Millisecond // of the times that a user is told
	if _, err := video.SkipTo(min(at, m.plan.Last) - rounding); err != nil {
		return nil, err
	}
	return video.Frame()
}
