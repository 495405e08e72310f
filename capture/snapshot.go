package capture

import (
	"bytes"
	"image/jpeg"
	"image/png"
	"io"
	"time"
)

// snapshotInterval is the least time from asking for one picture to asking for the next.
const snapshotInterval = 250 * time.Millisecond

// snapshots makes video of an address that gives one picture.
type snapshots struct {
	fetcher *fetcher
	first   []byte
	asked   time.Time
	stream  *Stream
}

func (s *snapshots) next() (Unit, error) {
	picture, err := s.fetch()
	if err != nil {
		return Unit{}, err
	}
	codec := pictureCodec(picture)
	if codec == "" {
		return Unit{}, errNoStream
	}
	width, height := pictureSize(picture)
	if s.stream == nil || s.stream.Codec != codec || s.stream.Width != width || s.stream.Height != height {
		s.stream = &Stream{Codec: codec, Width: width, Height: height}
	}
	return Unit{Stream: s.stream, Data: picture, Key: true, Arrived: time.Now()}, nil
}

func (s *snapshots) fetch() ([]byte, error) {
	if picture := s.first; picture != nil {
		s.first, s.asked = nil, time.Now()
		return picture, nil
	}
	select {
	case <-s.fetcher.ctx.Done():
	case <-time.After(snapshotInterval - time.Since(s.asked)):
	}
	s.asked = time.Now()
	response, err := s.fetcher.get(0)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	picture, _, err := readPicture(response.Body, true)
	return picture, err
}

// readPicture reads to the end. Unless the picture is known to be alone, it stops when a second JPEG begins.
func readPicture(from io.Reader, alone bool) (data []byte, more bool, err error) {
	const mostBytes, join = 32 << 20, "\xff\xd9\xff\xd8"
	for part := make([]byte, 32<<10); len(data) < mostBytes; {
		n, err := from.Read(part)
		data = append(data, part[:n]...)
		switch {
		case !alone && pictureCodec(data) == "mjpeg" && bytes.Contains(data[max(len(data)-n-len(join), 0):], []byte(join)):
			return data, true, nil
		case err == io.EOF:
			return data, false, nil
		case err != nil:
			return nil, false, err
		}
	}
	return nil, false, advice("the picture is over 32 MB; choose a smaller size in the camera's settings")
}

func pictureCodec(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return "mjpeg"
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return "png"
	}
	return ""
}

// pictureSize returns zeros if the header cannot be read.
func pictureSize(data []byte) (width, height int) {
	read := jpeg.DecodeConfig
	if pictureCodec(data) == "png" {
		read = png.DecodeConfig
	}
	config, _ := read(bytes.NewReader(data))
	return config.Width, config.Height
}
