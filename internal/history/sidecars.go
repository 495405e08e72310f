package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"facelive/internal/history/export"
	"facelive/internal/store"
)

// Sidecars says what came of writing them.
type Sidecars struct {
	Written   int `json:"written"`
	Unchanged int `json:"unchanged"`
	// Failures each name a file, and why.
	Failures []string `json:"failures"`
}

// WriteSidecars puts the names of some appearances in an XMP file beside each of their files. There, and beside
// the files that some patterns match, it takes back the names that it once wrote and that no longer hold.
func (h *History) WriteSidecars(ctx context.Context, found []store.Appearance, patterns []string) (Sidecars, error) {
	result := Sidecars{Failures: []string{}}
	matching, err := h.videosMatching(patterns)
	if err != nil {
		return result, err
	}
	byVideo := inVideos(found)
	for video := range matching {
		byVideo[video] = slices.Clip(byVideo[video])
	}
	near := neighbours{}
	for _, video := range slices.Sorted(maps.Keys(byVideo)) {
		all, err := h.store.AppearancesIn(video)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return result, err
		}
		path, err := h.Locate(video)
		if err != nil {
			result.Failures = append(result.Failures, err.Error())
			continue
		}
		sidecar := near.sidecarOf(path)
		switch written, err := writeSidecar(sidecar, namesOf(byVideo[video]), namesOf(all)); {
		case err != nil:
			result.Failures = append(result.Failures, sidecar+": "+cmp.Or(errors.Unwrap(err), err).Error())
		case written:
			result.Written++
		case len(namesOf(byVideo[video])) > 0:
			result.Unchanged++
		}
	}
	return result, nil
}

// namesOf returns each name once.
func namesOf(appearances []store.Appearance) (names []string) {
	for _, a := range appearances {
		if a.Name != nil {
			names = append(names, *a.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func writeSidecar(path string, names, inFile []string) (written bool, err error) {
	const largest = 64 << 20 // masks and histories make a few megabytes
	if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > largest) {
		return false, errors.New("it is a link, or no file of at most 64 MB, so it was left as it is")
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text, err := export.XMP(old, names, func(name string) bool { return slices.Contains(inFile, name) })
	if text == nil {
		return false, err
	}
	return true, renameio.WriteFile(path, text, 0o644, renameio.WithTempDir(filepath.Dir(path)))
}

// neighbours holds the files of the folders met so far, by their paths less the extension.
type neighbours map[string][]string

// sidecarOf returns photo.jpg.xmp, which most libraries use. If only Adobe's photo.xmp
// is there, and can be no other file's, it returns that.
func (n neighbours) sidecarOf(path string) string {
	stem := func(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
	if n[stem(path)] == nil {
		entries, _ := os.ReadDir(filepath.Dir(path)) // writing will say what is wrong
		for _, entry := range entries {
			other := filepath.Join(filepath.Dir(path), entry.Name())
			n[stem(other)] = append(n[stem(other)], other)
		}
	}
	candidates := n[path]
	if len(n[stem(path)]) == 2 {
		candidates = slices.Concat(candidates, n[stem(path)])
	}
	for _, other := range candidates {
		if strings.EqualFold(filepath.Ext(other), ".xmp") {
			return other
		}
	}
	return path + ".xmp"
}
