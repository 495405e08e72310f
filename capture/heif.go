package capture

/*
#cgo pkg-config: libheif
#include <stdlib.h>
#include <libheif/heif.h>
*/
import "C"

import (
	"fmt"
	"image"
	"slices"
	"unsafe"

	"gocv.io/x/gocv"
)

// isHEIF reports whether data starts as a still HEIC or AVIF picture does.
func isHEIF(data []byte) bool {
	brands := []string{"heic", "heix", "heim", "heis", "mif1", "avif"}
	return len(data) >= 12 && string(data[4:8]) == "ftyp" && slices.Contains(brands, string(data[8:12]))
}

func decodeHEIF(data []byte) (*Frame, error) {
	context := C.heif_context_alloc()
	defer C.heif_context_free(context)
	if err := heifError(C.heif_context_read_from_memory(context, unsafe.Pointer(&data[0]), C.size_t(len(data)), nil)); err != nil {
		return nil, err
	}
	var handle *C.struct_heif_image_handle
	if err := heifError(C.heif_context_get_primary_image_handle(context, &handle)); err != nil {
		return nil, err
	}
	defer C.heif_image_handle_release(handle)
	if err := checkPhotoSize(int(C.heif_image_handle_get_width(handle)), int(C.heif_image_handle_get_height(handle))); err != nil {
		return nil, err
	}
	var picture *C.struct_heif_image
	if err := heifError(C.heif_decode_image(handle, &picture, C.heif_colorspace_RGB, C.heif_chroma_interleaved_RGBA, nil)); err != nil {
		return nil, err
	}
	defer C.heif_image_release(picture)

	var stride C.int
	plane := C.heif_image_get_plane_readonly(picture, C.heif_channel_interleaved, &stride)
	width := int(C.heif_image_get_width(picture, C.heif_channel_interleaved))
	height := int(C.heif_image_get_height(picture, C.heif_channel_interleaved))
	padded, err := gocv.NewMatFromBytes(height, int(stride)/4, gocv.MatTypeCV8UC4, unsafe.Slice((*byte)(plane), height*int(stride)))
	if err != nil {
		return nil, err
	}
	defer padded.Close()
	rgba, bgr := padded.Region(image.Rect(0, 0, width, height)), gocv.NewMat()
	defer rgba.Close()
	defer bgr.Close()
	if err := gocv.CvtColor(rgba, &bgr, gocv.ColorRGBAToBGR); err != nil {
		return nil, err
	}
	return FromMat(bgr)
}

func heifError(e C.struct_heif_error) error {
	if e.code == C.heif_error_Ok {
		return nil
	}
	return fmt.Errorf("the picture is damaged or of an unsupported kind: %s", C.GoString(e.message))
}
