package enroll

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"facelive/capture"
	"facelive/detect"
	"facelive/face"
	"facelive/internal/engine/gallery"
	"facelive/internal/engine/pipeline"
	"facelive/internal/store"
	"facelive/models"
)

// SeveralFaces is the refusal of a file in which no face stands out.
type SeveralFaces struct {
	// Crops show the faces in the order that [Options.Face] counts them.
	Crops []pipeline.Crop
	// Order says what that order is.
	Order string
}

func (s SeveralFaces) Error() string { return fmt.Sprintf("several faces (%d)", len(s.Crops)) }

var errNoFace = errors.New("no face was found")

// Found is the faces in a file.
type Found struct {
	Digest string
	// Faces are in the order that [Options.Face] counts them. Each has its best crop first.
	Faces [][]pipeline.Crop

	weights []float64 // how much each stands out
	order   string
	isVideo bool
}

// Find returns the faces in a photo or a video file, of which there is at least one.
func Find(ctx context.Context, library *gallery.Library, path string) (Found, error) {
	e := &Enroller{library: library} // finding faces needs nobody else's
	picture, digest, err := open(ctx, path)
	if err != nil {
		return Found{}, err
	}
	return e.find(ctx, path, picture, digest)
}

// open returns no picture for a file that may be a video.
func open(ctx context.Context, path string) (picture *capture.Frame, digest string, err error) {
	picture, err = capture.ReadPhoto(path)
	if err != nil && !errors.Is(err, capture.ErrNotPhoto) {
		return nil, "", err
	}
	digest, err = digestOf(ctx, path)
	return picture, digest, err
}

func (e *Enroller) find(ctx context.Context, path string, picture *capture.Frame, digest string) (found Found, err error) {
	if picture == nil {
		found, err = e.inVideo(ctx, path)
	} else {
		found, err = e.inPhoto(picture)
	}
	if err == nil && len(found.Faces) == 0 {
		err = errNoFace
	}
	found.Digest = digest
	return found, err
}

// Read makes an offer of a photo or a video file.
func (e *Enroller) Read(ctx context.Context, person store.Person, path string) *Offer {
	o := &Offer{Source: path}
	picture, digest, err := open(ctx, path)
	if err == nil {
		o.Repeat, err = e.library.Store.HasPhoto(person.ID, digest)
	}
	o.Err = err
	if !o.usable() {
		return o
	}
	found, err := e.find(ctx, path, picture, digest)
	var crops []pipeline.Crop
	if err == nil {
		crops, err = e.choose(found)
	}
	if err == nil {
		o.Photos, err = Describe(e.library.Pack, digest, crops)
	}
	if err == nil && len(found.Faces) > 1 && e.options.Face == 0 && !found.isVideo {
		o.Note = fmt.Sprintf("took the most prominent of %d faces", len(found.Faces))
	}
	o.Err = err
	return o
}

func digestOf(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), cmp.Or(ctx.Err(), err)
}

// Describe turns crops into photos for the store. It describes each as it will
// be stored, so that its vectors can be made again, the same, from the store alone.
func Describe(pack *models.Pack, digest string, crops []pipeline.Crop) ([]store.Photo, error) {
	photos := make([]store.Photo, len(crops))
	for i, crop := range crops {
		jpeg, err := crop.Picture.JPEG(93)
		if err != nil {
			return nil, err
		}
		photos[i] = store.Photo{Digest: digest, Crop: jpeg, Detection: crop.Detection, FoundBy: pack.Base()}
		photos[i].Vectors, err = gallery.Describe(pack, photos[i])
		if err != nil {
			return nil, err
		}
	}
	return photos, nil
}

// Cut returns the face that [Enroller.Read] would take from a photo, or its refusal, for a
// picture that is in memory. The digest stands for the picture's pixels.
func Cut(library *gallery.Library, picture *capture.Frame, options Options) (digest string, crop pipeline.Crop, err error) {
	e := &Enroller{library: library, options: options} // choosing a face needs nobody else's
	found, err := e.find(context.Background(), "", picture, "")
	var crops []pipeline.Crop
	if err == nil {
		crops, err = e.choose(found)
	}
	if err != nil {
		return "", pipeline.Crop{}, err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, picture.Width, picture.Height)
	hash.Write(picture.Pix)
	return fmt.Sprintf("%x", hash.Sum(nil)), crops[0], nil
}

func (e *Enroller) inPhoto(picture *capture.Frame) (Found, error) {
	const enough = 2560 // pixels a side; more adds nothing to a face worth enrolling
	view, err := picture.Fit(enough, enough)
	if err != nil {
		return Found{}, err
	}
	upright, faces, err := e.options.Rotate.Photo(e.library.Pack, view.Frame)
	if err != nil {
		return Found{}, err
	}
	found := Found{order: "from the left"}
	for _, d := range faces {
		crop, err := pipeline.NewCrop(upright, d)
		if err != nil {
			return Found{}, err
		}
		found.Faces, found.weights = append(found.Faces, []pipeline.Crop{crop}), append(found.weights, prominence(upright, d))
	}
	return found, nil
}

// prominence is a face's size, much reduced if it is faint or cut by the
// picture's edge, as a bystander's is.
func prominence(picture *capture.Frame, d face.Detection) float64 {
	const clear = 0.83
	frame := face.Box{W: float64(picture.Width), H: float64(picture.Height)}
	if d.Score < clear || d.Box.Covered(frame.Grow(0.98)) < 0.99 {
		return d.Box.Side() / 6
	}
	return d.Box.Side()
}

// choose returns the face that was asked for, or else the one that far outweighs all others, if it is good enough.
func (e *Enroller) choose(found Found) ([]pipeline.Crop, error) {
	const outweighs = 3
	sorted := slices.SortedFunc(slices.Values(found.weights), func(a, b float64) int { return cmp.Compare(b, a) })
	i := slices.Index(found.weights, sorted[0])
	switch {
	case e.options.Face > len(sorted):
		return nil, fmt.Errorf("there is no face %d, only %d", e.options.Face, len(sorted))
	case e.options.Face > 0:
		i = e.options.Face - 1
	case len(sorted) > 1 && (e.options.Ask || sorted[0] < outweighs*sorted[1]):
		several := SeveralFaces{Order: found.order}
		for _, crops := range found.Faces {
			several.Crops = append(several.Crops, crops[0])
		}
		return nil, several
	}
	return found.Faces[i], e.goodEnough(found.Faces[i][0])
}

func (e *Enroller) goodEnough(crop pipeline.Crop) error {
	const leastQuality, leastSharpness = 0.25, 0.23
	look := detect.Assess(crop.Picture, crop.Detection)
	var flaw string
	switch {
	case e.options.Force:
		return nil
	case look.Quality < leastQuality:
		flaw = string(cmp.Or(look.Flaw, detect.Unclear))
	case detect.Sharpness(crop.Picture, crop.Detection) < leastSharpness:
		flaw = "blurred"
	default:
		return nil
	}
	jpeg, err := crop.Picture.JPEG(85)
	if err != nil {
		return err
	}
	return &Doubted{Doubt: Doubt("too poor: the face is " + flaw), Grounds: Poor, Face: jpeg}
}
