package lbp_test

import (
	"fmt"
	"image"
	"slices"

	"facelive/recognize/lbp"
)

func Example() {
	blank := image.NewGray(image.Rect(0, 0, 64, 64))
	values := lbp.Histograms(blank, 4)
	fmt.Println(len(values), "values; every pixel of a block is in bin", slices.Index(values, 1))
	// Output: 944 values; every pixel of a block is in bin 57
}
