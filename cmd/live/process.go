package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"facelive/capture"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/overlay"
	"facelive/internal/engine/pipeline"
	"facelive/internal/history/redact"
	"facelive/internal/store"
	"facelive/recognize"
)

type processFlags struct {
	format     format
	boxes      bool
	output     string
	method     recognize.Method
	strictness recognize.Strictness
	blur       overlay.Blur
	plain      bool
	minFace    uint
	rotate     pipeline.Rotation
}

var defaultProcessFlags = processFlags{format: asTable, method: recognize.Fused, strictness: recognize.Normal, blur: overlay.BlurNone}

func (a *program) processCommand() *cobra.Command {
	f := defaultProcessFlags
	command := &cobra.Command{
		Use:     "process VIDEO...",
		Short:   "Say who appears in videos or photos, and when",
		Long:    "Say who appears in videos or photos, and when. Nothing of them is stored.",
		Example: "  facelive process party.mp4 --output named.mp4",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			if err := f.check(paths); err != nil {
				return wrongCall{err}
			}
			library, err := a.openLibrary(command.Context(), store.Peek)
			if err != nil {
				return err
			}
			defer closeLibrary(library)
			if err := spareIndexed(library.Store, "--output", f.output); err != nil {
				return err
			}
			return a.process(command.Context(), library, paths, f)
		},
	}
	flags := command.Flags()
	addFormatFlags(command, &f.format, asTable, asJSONLines, asCSV, asVTT, asMOT)
	flags.BoolVar(&f.boxes, "boxes", false, "with --json, add each track's boxes")
	flags.StringVarP(&f.output, "output", "o", "", "write the video with its names drawn in to `FILE.mp4` (for a photo, FILE.jpg)")
	flags.Var(choice(&f.method, recognize.Fused, recognize.ADNT, recognize.PML, recognize.Mean), "method", "which evidence names a track")
	addStrictnessFlag(flags, &f.strictness)
	addBlurFlag(flags, &f.blur)
	flags.BoolVar(&f.plain, "plain", false, "with --output, draw no boxes or names")
	addRotateFlag(flags, &f.rotate)
	flags.UintVar(&f.minFace, "min-face", 0, "ignore faces narrower than this many `pixels`")
	return command
}

var errBoxesAlone = errors.New("--boxes goes with --json")

func (f processFlags) check(paths []string) error {
	switch {
	case f.boxes && f.format != asJSONLines:
		return errBoxesAlone
	case len(paths) > 1 && (f.format == asVTT || f.format == asMOT):
		return fmt.Errorf("--format %s takes one video at a time", f.format)
	case f.output == "" && f.blur != overlay.BlurNone:
		return errors.New("--blur goes with --output")
	case f.output == "" && f.plain:
		return errors.New("--plain goes with --output")
	case f.output == "":
		return nil
	case len(paths) > 1:
		return errors.New("--output takes one video at a time")
	case !hasExtension(f.output, ".mp4", ".jpg", ".jpeg"):
		return errors.New("--output writes FILE.mp4, or FILE.jpg for a photo")
	}
	if _, err := os.Stat(filepath.Dir(f.output)); err != nil {
		return fmt.Errorf("--output: there is no folder %s", filepath.Dir(f.output))
	}
	in, _ := os.Stat(paths[0])
	if out, err := os.Stat(f.output); err == nil && os.SameFile(in, out) {
		return errors.New("--output would overwrite the input; give it another name")
	}
	return nil
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func (a *program) process(ctx context.Context, library *gallery.Library, paths []string, f processFlags) error {
	if err := a.update(ctx, library); err != nil {
		return err
	}
	if library.Gallery().Len() == 0 {
		fmt.Fprintln(a.err, "Nobody is enrolled, so nobody can be named. Add someone with `facelive enroll NAME PHOTO`.")
	}
	options := pipeline.Options{KeepPath: f.boxes || f.format == asMOT, Rotate: f.rotate}
	options.Limits.MinFace = float64(f.minFace)
	var err, failed error
	options.Rule, err = library.Pack.Rule(f.method, f.strictness)
	if err != nil {
		return err
	}
	printer := &trackPrinter{program: a, format: f.format}
	for _, path := range paths {
		var printErr error
		meter := a.newMeter()
		ended := func(t pipeline.Track) {
			meter.clear()
			if !options.KeepPath {
				t.Path = nil
			}
			t.Crops, t.History = nil, nil
			printErr = cmp.Or(printErr, printer.add(path, t))
		}
		var interval time.Duration
		if f.blur != overlay.BlurNone {
			interval, err = a.processBlurred(ctx, library, path, f,
				redact.Options{Keeping: true, Rule: options.Rule, Rotate: f.rotate, MinFace: options.Limits.MinFace, Ended: ended, Progress: meter.show}, meter)
		} else {
			interval, err = a.processFile(ctx, pipeline.New(library.Pack, library.Gallery, options, func(e pipeline.Event) {
				if e.Kind == pipeline.Ended {
					ended(e.Track)
				}
			}), path, f, meter)
		}
		meter.clear()
		printErr = cmp.Or(printErr, printer.endFile(path, interval, err == nil))
		if err := cmp.Or(ctx.Err(), printErr); err != nil {
			return cmp.Or(printer.end(), err)
		}
		if err != nil {
			fmt.Fprintf(a.err, "facelive: %s: %v\n", path, err)
			failed = errReported
		}
	}
	return cmp.Or(printer.end(), failed)
}

// processFile returns the time between the file's frames.
func (a *program) processFile(ctx context.Context, p *pipeline.Pipeline, path string, f processFlags, meter *meter) (time.Duration, error) {
	photo, err := capture.ReadPhoto(path)
	if err == nil {
		return time.Second, processPhoto(p, photo, f)
	}
	if !errors.Is(err, capture.ErrNotPhoto) {
		return 0, err
	}
	var interval time.Duration
	err = p.PlayFile(ctx, path, func(video *capture.Video) error {
		interval = video.Interval()
		return a.processVideo(ctx, p, video, path, f, meter)
	})
	if p.Rotation() != f.rotate {
		meter.clear()
		a.sayTurned(path, p.Rotation())
	}
	return interval, err
}

func (a *program) sayTurned(path string, r pipeline.Rotation) {
	fmt.Fprintf(a.err, "%s is not upright, and was read as with --rotate %s.\n", path, r)
}

var errVideoAsPhoto = errors.New("this is a video, so --output must end in .mp4")

// draw marks the faces in a frame, unless it is to be plain.
func (f processFlags) draw(frame *capture.Frame, faces []pipeline.Face) (*capture.Frame, error) {
	if f.plain {
		return frame, nil
	}
	return overlay.Draw(frame, faces, overlay.BlurNone, frame.Width, frame.Height)
}

func (a *program) processVideo(ctx context.Context, p *pipeline.Pipeline, video *capture.Video, path string, f processFlags, meter *meter) (err error) {
	var recorder *capture.Recorder
	if f.output != "" {
		if !hasExtension(f.output, ".mp4") {
			return errVideoAsPhoto
		}
		recorder = capture.NewRecorder(f.output, video.Interval(), video)
		defer func() { err = errors.Join(err, recorder.Close()) }()
	}
	step, length := filepath.Base(path), int(video.Duration().Milliseconds())
	err = p.Play(ctx, video, recorder != nil, func(frame *capture.Frame) error {
		meter.show(step, int(frame.Time.Milliseconds()), length)
		if recorder == nil {
			return nil
		}
		drawn, err := f.draw(frame, p.Faces(frame.Time))
		if err != nil {
			return err
		}
		return recorder.Write(drawn)
	})
	if err == nil && video.Damaged() {
		meter.clear()
		fmt.Fprintf(a.err, "Warning: %s is damaged in places; what could be read was used.\n", path)
	}
	return err
}

func processPhoto(p *pipeline.Pipeline, photo *capture.Frame, f processFlags) error {
	defer p.Flush()
	upright, err := p.Photo(photo)
	if err != nil || f.output == "" {
		return err
	}
	drawn, err := f.draw(upright, p.Faces(0))
	if err != nil {
		return err
	}
	return writePhoto(drawn, f.output)
}

func writePhoto(drawn *capture.Frame, output string) error {
	if hasExtension(output, ".mp4") {
		recorder := capture.NewRecorder(output, 3*time.Second, nil)
		err := recorder.Write(drawn)
		return errors.Join(err, recorder.Close())
	}
	jpeg, err := drawn.JPEG(92)
	if err != nil {
		return err
	}
	return os.WriteFile(output, jpeg, 0o644)
}
