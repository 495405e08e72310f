package recognize_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"facelive/face"
	"facelive/recognize"
)

// Ada is enrolled from one photo. A set of her pictures gets her name, and a stranger's none.
func Example() {
	random := rand.New(rand.NewPCG(1, 1))
	// picture stands for a network's vector of a face: a direction for each person, and noise.
	picture := func(who int) face.Vector {
		v := make([]float32, 32)
		for i := range v {
			v[i] = float32(random.NormFloat64()) / 20
		}
		v[who]++
		unit, _ := face.Unit(v)
		return unit
	}
	const ada, stranger = 0, 1
	photos := []recognize.Photo{{picture(ada), picture(ada), picture(ada)}}
	shared, err := recognize.Learn([][]recognize.Photo{photos})
	if err != nil {
		log.Fatal(err)
	}
	people := []recognize.Person{{ID: "1", Name: "Ada", Mean: recognize.Centre(photos)}}
	gallery := recognize.NewGallery(people, shared, func(string) (*recognize.Profile, error) { return shared.Fit(photos) })

	// For real faces, take a calibrated rule from the package models.
	rule := recognize.Rule{Method: recognize.Fused, Weights: map[string]float64{"bias": -18, "score": 30}}
	for _, who := range []int{ada, stranger} {
		var set []face.Sample
		for id := range 8 {
			set = append(set, face.Sample{ID: id + 1, Vector: picture(who), Quality: 0.9, Size: 80})
		}
		verdict, err := recognize.NewJudge(rule).Update(gallery, set)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %q\n", verdict.Status, verdict.Name)
	}
	// Output:
	// known "Ada"
	// unknown ""
}
