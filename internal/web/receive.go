package web

import (
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// maxUpload is twenty minutes of a phone's 4K at 60 frames a second.
	maxUpload = 8 * gigabyte
	// longestStall ends an upload that brings nothing, which would else keep its seat for good. A slow one may take any time.
	longestStall = time.Minute
	// spareRoom is what a large upload leaves free, since the database may be on the same disk.
	spareRoom = 256 * megabyte
)

var errNoRoom = refuse(http.StatusInsufficientStorage,
	"the server has no room for this file in its folder for temporary files; make room, or start facelive with TMPDIR on a larger disk")

// askRoom answers as an upload of that size would. A browser does not show a refusal that comes while it is sending.
func (s *server) askRoom(w http.ResponseWriter, r *http.Request) error {
	size, err := strconv.ParseInt(r.URL.Query().Get("bytes"), 10, 64)
	if err != nil || size < 0 {
		return refuse(http.StatusBadRequest, "give bytes, as a whole number")
	}
	return done(w, checkRoom(s.Scratch, size, 0))
}

// checkRoom is for a file of some size, of which a part is written already.
func checkRoom(dir string, size, written int64) error {
	if size > maxUpload {
		return &http.MaxBytesError{Limit: maxUpload}
	}
	if free, known := freeRoom(dir); known && free < size-written+min(size, spareRoom) {
		return errNoRoom
	}
	return nil
}

var freeRoom = func(dir string) (bytes int64, known bool) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(dir, &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), err == nil && disk.Blocks > 0
}

// withUpload puts a request's body in a scratch file, since video can be read only from one.
func (s *server) withUpload(w http.ResponseWriter, r *http.Request, use func(path string) error) error {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return refuse(http.StatusUnsupportedMediaType, "send the file itself as the body, not a form")
	}
	if err := checkRoom(s.Scratch, r.ContentLength, 0); err != nil {
		return err
	}
	release, err := s.uploads.take("uploads can be under way at once")
	if err != nil {
		return err
	}
	defer release()
	file, err := os.CreateTemp(s.Scratch, "upload")
	if err != nil {
		return explainFull(err)
	}
	defer os.Remove(file.Name())
	if err := errors.Join(s.receive(w, r, file), file.Close()); err != nil {
		w.Header().Set("Connection", "close") // or the refusal would wait for more of the body
		return explainFull(err)
	}
	return use(file.Name())
}

func explainFull(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return errNoRoom
	}
	return err
}

// receive looks at the disk as it goes, since others write to it too, and a length need not be given.
func (s *server) receive(w http.ResponseWriter, r *http.Request, file io.Writer) error {
	const between = 16 * megabyte
	control := http.NewResponseController(w)
	body := impatient{r.Body, control}
	for written := int64(0); ; {
		n, err := io.CopyN(file, body, between)
		written += n
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			return refuse(http.StatusRequestTimeout, "the upload brought nothing for %g seconds", longestStall.Seconds())
		case errors.Is(err, io.ErrUnexpectedEOF):
			return refuse(http.StatusBadRequest, "the upload was cut off")
		case errors.Is(err, io.EOF) && written <= maxUpload:
			return control.SetReadDeadline(time.Time{})
		case err != nil && !errors.Is(err, io.EOF):
			return err
		}
		if err := checkRoom(s.Scratch, max(r.ContentLength, written), written); err != nil {
			return err
		}
	}
}

// impatient is a body that may not stall.
type impatient struct {
	body    io.Reader
	control *http.ResponseController
}

func (i impatient) Read(p []byte) (int, error) {
	if err := i.control.SetReadDeadline(time.Now().Add(longestStall)); err != nil {
		return 0, err
	}
	return i.body.Read(p)
}
