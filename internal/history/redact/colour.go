package redact

import (
	"bytes"
	"encoding/binary"
	"slices"
)

var jpegStart, pngStart = []byte("\xff\xd8"), []byte("\x89PNG\r\n\x1a\n")

// withColourOf gives a new JPEG or PNG file the colour profile of a source of the same kind.
func withColourOf(source, encoded []byte) []byte {
	both := func(start []byte) bool { return bytes.HasPrefix(source, start) && bytes.HasPrefix(encoded, start) }
	switch {
	case both(jpegStart):
		afterJFIF := 4 + int(binary.BigEndian.Uint16(encoded[4:]))
		return slices.Insert(encoded, afterJFIF, jpegProfile(source[len(jpegStart):])...)
	case both(pngStart):
		const colourType, afterHeader = 25, 33
		if len(source) > afterHeader && source[colourType]&2 != 0 { // a grey picture's would not suit the new one
			return slices.Insert(encoded, afterHeader, pngColour(source[afterHeader:])...)
		}
	}
	return encoded
}

// jpegProfile returns the segments that hold an ICC profile for RGB (ICC.1, annex B.4).
func jpegProfile(rest []byte) (segments []byte) {
	const app2, scan, colourSpace = 0xe2, 0xda, 4 + 14 + 16
	for len(rest) >= 4 && rest[0] == 0xff && rest[1] != scan {
		length := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if length < 4 || length > len(rest) {
			return nil
		}
		if rest[1] == app2 && bytes.HasPrefix(rest[4:length], []byte("ICC_PROFILE\x00")) {
			segments = append(segments, rest[:length]...)
		}
		rest = rest[length:]
	}
	if len(segments) < colourSpace || !bytes.HasPrefix(segments[colourSpace:], []byte("RGB ")) {
		return nil
	}
	return segments
}

// pngColour returns the chunks that say what the colours mean.
func pngColour(rest []byte) (chunks []byte) {
	for len(rest) >= 12 {
		length := 12 + int(binary.BigEndian.Uint32(rest))
		if length > len(rest) {
			break
		}
		if slices.Contains([]string{"iCCP", "sRGB", "gAMA", "cHRM", "cICP"}, string(rest[4:8])) {
			chunks = append(chunks, rest[:length]...)
		}
		rest = rest[length:]
	}
	return chunks
}
