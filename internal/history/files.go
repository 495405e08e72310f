package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"facelive/capture"
	"facelive/internal/base/walk"
	"facelive/internal/store"
)

// describe returns a file as it is now, less its video. The path is set even after an error.
func describe(path string) (store.File, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return store.File{Path: path}, err
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return store.File{Path: absolute}, errors.Unwrap(err)
	}
	return store.File{Path: absolute, Size: info.Size(), Modified: info.ModTime().UnixNano()}, nil
}

var footage = strings.Fields(`.mp4 .m4v .mov .mkv .webm .avi .wmv .asf .ts .mts .m2ts .mpg .mpeg .vob .flv .3gp .ogv .mxf .dv .dav
	.h264 .264 .h265 .265 .hevc .jpg .jpeg .png .heic .heif .avif .webp .tif .tiff .bmp .gif`)

func isNamedAsFootage(path string) bool {
	return slices.Contains(footage, strings.ToLower(filepath.Ext(path)))
}

// IsFootage reports whether a file is, or is meant to be, a video or a photo.
func IsFootage(ctx context.Context, path string) bool {
	if isNamedAsFootage(path) {
		return true
	}
	if _, err := capture.ReadPhoto(path); !errors.Is(err, capture.ErrNotPhoto) {
		return err == nil
	}
	video, err := capture.OpenFile(ctx, path)
	if err == nil {
		video.Close()
	}
	return err == nil
}

// within reports whether a path is another, or lies below it.
func within(path, root string) bool {
	return path == root || strings.HasPrefix(path, strings.TrimSuffix(root, string(filepath.Separator))+string(filepath.Separator))
}

// Locate returns a file that still holds a video. Whatever has taken its place is not it.
func (h *History) Locate(video string) (string, error) {
	v, err := h.store.Video(video)
	if err != nil {
		return "", err
	}
	files, err := h.store.Files(v.ID)
	if err != nil {
		return "", err
	}
	for _, f := range files {
		if now, err := describe(f.Path); err == nil && now.Size == f.Size && now.Modified == f.Modified {
			return f.Path, nil
		}
	}
	return "", fmt.Errorf("%s was %w as it was indexed; if it has moved or changed, index it again", v.Source, store.ErrNotFound)
}

// Forget erases the tracks of the files at or below a path, which need not exist any
// more. A video stays while a copy of it is indexed elsewhere. Watching passes them over from then on.
func (h *History) Forget(ctx context.Context, path string) (outcomes []Outcome, err error) {
	files, err := h.filesAt(ctx, path)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range files {
		gone, err := h.gone(f.Video)
		if err != nil {
			return nil, err
		}
		paths = append(append(paths, f.Path), gone...)
	}
	if err := h.store.MarkForgotten(files); err != nil {
		return nil, err
	}
	erased, err := h.store.ForgetFiles(paths)
	if err != nil {
		return nil, err
	}
	tracks := map[string]int{}
	for _, v := range erased {
		tracks[v.ID] = v.Tracks
	}
	for _, f := range files {
		outcome := Outcome{Source: f.Path, Result: Forgotten, Tracks: tracks[f.Video]}
		if v, err := h.store.Video(f.Video); err == nil {
			outcome.Reason = "its tracks stay, for the copy at " + v.Source
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

// filesAt returns the indexed files at or below a path, also those that have been moved there since.
func (h *History) filesAt(ctx context.Context, path string) ([]store.File, error) {
	root, _ := describe(path)
	files, err := h.store.Files("")
	if err != nil {
		return nil, err
	}
	sizes, listed := map[int64]bool{}, map[string]bool{}
	for _, f := range files {
		sizes[f.Size], listed[f.Path] = true, true
	}
	files = slices.DeleteFunc(files, func(f store.File) bool { return !within(f.Path, root.Path) })
	for _, found := range walk.Files(path) {
		if f, err := describe(found.Path); err == nil && !listed[f.Path] && sizes[f.Size] {
			f.Video, _ = Digest(ctx, f.Path) // a file that cannot be read is no known video
			if _, err := h.store.Video(f.Video); err == nil {
				files = append(files, f)
			}
		}
	}
	if len(files) == 0 && ctx.Err() == nil {
		return nil, fmt.Errorf("%s was %w among the indexed files", path, store.ErrNotFound)
	}
	return files, ctx.Err()
}
