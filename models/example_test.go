package models_test

import (
	"fmt"
	"log"

	"facelive/assets"
	"facelive/capture"
	"facelive/detect"
	"facelive/models"
)

// A photo is decoded, its face is found, and that is turned into a vector of length one.
func Example() {
	pack, err := models.Open(models.Classic, "")
	if err != nil {
		log.Fatal(err)
	}
	defer pack.Close()
	photo, err := capture.DecodePhoto(assets.GraceHopper)
	if err != nil {
		log.Fatal(err)
	}
	faces, err := detect.InPhoto(pack, photo)
	if err != nil {
		log.Fatal(err)
	}
	for _, found := range faces {
		vector, err := pack.Describe(photo, found.Landmarks, false)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.2f\n", vector.Dot(vector))
	}
	// Output: 1.00
}
