package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"facelive/internal/base/walk"
	"facelive/internal/history"
	"facelive/internal/history/redact"
	"facelive/internal/store"
)

// peopleAndPaths sorts out `--keep Ada Bo`, in which Bo comes as an argument. A misspelt name must
// stop the whole call, since with --hide it would leave a face bare.
func peopleAndPaths(s *store.Store, names, args []string) (ids, paths []string, err error) {
	for _, name := range names {
		people, err := findPeople(s, name)
		if err != nil {
			return nil, nil, fmt.Errorf("%w; `facelive people` lists them", err)
		}
		ids = append(ids, people...)
	}
	if len(names) == 0 {
		return nil, args, nil
	}
	for _, arg := range args {
		people, errPerson := findPeople(s, arg)
		_, errFile := os.Stat(arg)
		isNew := slices.ContainsFunc(people, func(id string) bool { return !slices.Contains(ids, id) })
		switch {
		case errFile == nil && isNew && len(args) > 1:
			return nil, nil, fmt.Errorf("%q is both a person and a path; repeat the flag before the name, or write ./%s", arg, arg)
		case errFile == nil:
			paths = append(paths, arg)
		case errPerson == nil:
			ids = append(ids, people...)
		case !errors.Is(errPerson, store.ErrNotFound) && !strings.ContainsRune(arg, filepath.Separator):
			return nil, nil, errPerson
		case strings.ContainsRune(arg, filepath.Separator) || history.IsFootage(context.Background(), arg):
			paths = append(paths, arg) // a missing file, which is reported in its turn
		default:
			return nil, nil, fmt.Errorf("%q is neither a file nor a person enrolled", arg)
		}
	}
	if len(paths) == 0 {
		return nil, nil, errors.New("give a video, a photo or a folder")
	}
	return ids, paths, nil
}

// findPeople takes a name, or else several with commas between.
func findPeople(s *store.Store, text string) (ids []string, err error) {
	names := []string{text}
	if _, err := s.Find(text); errors.Is(err, store.ErrNotFound) && strings.Trim(text, ", ") != "" {
		names = strings.Split(strings.Trim(text, ", "), ",")
	}
	for _, name := range names {
		person, err := s.Find(name)
		if err == nil {
			err = redact.Recognisable(person)
		}
		if err != nil {
			return nil, err
		}
		ids = append(ids, person.ID)
	}
	return ids, nil
}

// batch is the files of one call, and where each goes.
type batch struct {
	redactFlags
	store   *store.Store
	files   []batchFile
	others  int // files in the folders that are no footage
	sources []os.FileInfo
	written map[string]bool
}

type batchFile struct {
	walk.File
	// stem is its output's path without an extension, or empty if that is the file that the user named.
	stem string
}

func newBatch(ctx context.Context, s *store.Store, paths []string, f redactFlags) (*batch, error) {
	b := &batch{redactFlags: f, store: s, written: map[string]bool{}}
	isFile, _ := redact.Writes(f.output)
	out, err := os.Stat(f.output)
	exists := err == nil
	isFolder := exists && out.IsDir() || strings.HasSuffix(f.output, string(filepath.Separator))
	several := len(paths) > 1 || isDir(paths[0])
	switch {
	case isFolder:
	case several && (isFile || exists):
		return nil, wrongCall{errors.New("for a folder or several files, --output must be a folder")}
	case !several && !isFile:
		return nil, wrongCall{errors.New("--output writes a video as .mp4, .mov or .mkv, and a photo as .jpg, .png, .webp or .tif; end a new folder's name with /")}
	case !several:
		if !isDir(filepath.Dir(f.output)) {
			return nil, wrongCall{fmt.Errorf("--output: there is no folder %s", filepath.Dir(f.output))}
		}
		b.add(walk.File{Path: paths[0]}, "")
		if err := b.check(f.output); err != nil {
			return nil, wrongCall{err}
		}
		return b, nil
	}
	for _, root := range paths {
		if in, err := os.Stat(root); err == nil && exists && os.SameFile(in, out) {
			return nil, wrongCall{errors.New("--output is the folder to be read; give another")}
		}
		b.addAll(ctx, root, len(paths) > 1)
	}
	if len(b.files) == 0 {
		return nil, errors.New("there is no video or photo to redact")
	}
	b.partNamesakes()
	return b, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// addAll keeps a folder's layout. Beside others, it goes under its own name.
func (b *batch) addAll(ctx context.Context, root string, besideOthers bool) {
	absolute := func(path string) string {
		path, _ = filepath.Abs(path) // it fails only where no file can be read
		return path
	}
	base, output := absolute(root), absolute(b.output)+string(filepath.Separator)
	holdsOutput := strings.HasPrefix(output, base+string(filepath.Separator))
	if besideOthers || !isDir(root) {
		base = filepath.Dir(base)
	}
	for _, file := range walk.Files(root) {
		switch path := absolute(file.Path); {
		case holdsOutput && strings.HasPrefix(path, output): // of an earlier run, or else an original
			b.protect(file.Path)
		case file.Err == nil && !file.Named && !history.IsFootage(ctx, path):
			b.others++
		default:
			relative, _ := filepath.Rel(base, path) // both are absolute
			b.add(file, filepath.Join(b.output, strings.TrimSuffix(relative, filepath.Ext(relative))))
		}
	}
}

func (b *batch) add(file walk.File, stem string) {
	b.files = append(b.files, batchFile{file, stem})
	b.protect(file.Path)
}

func (b *batch) protect(path string) {
	if info, err := os.Stat(path); err == nil {
		b.sources = append(b.sources, info)
	}
}

// partNamesakes keeps a.heic from becoming the same file as a.jpg: it becomes a.heic.jpg.
func (b *batch) partNamesakes() {
	stems := map[string]int{}
	for _, file := range b.files {
		stems[strings.ToLower(file.stem)]++
	}
	for i, file := range b.files {
		if keepsKind, _ := redact.Writes(file.Path); !keepsKind && stems[strings.ToLower(file.stem)] > 1 {
			b.files[i].stem += filepath.Ext(file.Path)
		}
	}
}

// precheck refuses, before the analysis, what would be refused after it.
func (b *batch) precheck(file batchFile) error {
	photo, err := redact.IsPhoto(file.Path)
	if err != nil {
		return err
	}
	if file.stem != "" {
		return b.check(file.stem + redact.Extensions(file.Path, photo)[0])
	}
	switch _, asPhoto := redact.Writes(b.output); {
	case photo && !asPhoto:
		return errors.New("this is a photo, so --output must end in .jpg, .png, .webp or .tif")
	case !photo && asPhoto:
		return errors.New("this is a video, so --output must end in .mp4, .mov or .mkv")
	}
	return nil
}

// check refuses a target that would lose something.
func (b *batch) check(target string) error {
	out, err := os.Stat(target)
	switch {
	case err != nil:
		return nil //nolint:nilerr // there is nothing to overwrite
	case slices.ContainsFunc(b.sources, func(in os.FileInfo) bool { return os.SameFile(in, out) }):
		return fmt.Errorf("%s would overwrite the input, or a file in its folder; give --output another name", target)
	case b.written[target]:
		return fmt.Errorf("%s has just been written from another file of the same name", target)
	case !out.Mode().IsRegular():
		return fmt.Errorf("%s is there already, and is not an ordinary file", target)
	case !b.force:
		return fmt.Errorf("%s is there already; --force replaces it", target)
	}
	return spareIndexed(b.store, "--output", target)
}

// claim makes room for a target in the output folder.
func (b *batch) claim(target string) error {
	if err := b.check(target); err != nil {
		return err
	}
	b.written[target] = true
	return os.MkdirAll(filepath.Dir(target), 0o777)
}
