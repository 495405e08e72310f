package web

import (
	"bytes"
	"image"
	_ "image/gif" // a logo may be any of these
	_ "image/jpeg"
	"image/png"
	"io"
	"net/http"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	logoSide       = 512 // pixels, at most, as it is stored
	mostLogoBytes  = 8 * megabyte
	mostLogoPixels = 16_000_000
)

func (s *server) logo(w http.ResponseWriter, _ *http.Request) error {
	picture, err := s.Library.Store.Logo()
	if err != nil {
		return err
	}
	return send(w, "image/png", picture)
}

func (s *server) changeLogo(w http.ResponseWriter, r *http.Request) error {
	file, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostLogoBytes))
	if err != nil {
		return err
	}
	s.decoding.Lock()
	picture, err := asLogo(file)
	s.decoding.Unlock()
	if err != nil {
		return err
	}
	return done(w, s.Library.Store.SetLogo(picture))
}

func (s *server) removeLogo(w http.ResponseWriter, _ *http.Request) error {
	return done(w, s.Library.Store.RemoveLogo())
}

// asLogo keeps nothing of a file but its pixels.
func asLogo(file []byte) ([]byte, error) {
	errUnreadable := refuse(http.StatusUnprocessableEntity, "a logo must be a whole PNG, JPEG, GIF or WebP picture")
	size, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || size.Width < 1 || size.Height < 1 {
		return nil, errUnreadable
	}
	if size.Width > mostLogoPixels/size.Height {
		return nil, refuse(http.StatusUnprocessableEntity, "a logo can have at most %d million pixels; scale it down", mostLogoPixels/1_000_000)
	}
	given, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, errUnreadable
	}
	longest := max(size.Width, size.Height, logoSide)
	small := image.NewRGBA(image.Rect(0, 0, max(size.Width*logoSide/longest, 1), max(size.Height*logoSide/longest, 1)))
	draw.BiLinear.Scale(small, small.Bounds(), given, given.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, small)
	return encoded.Bytes(), err
}
