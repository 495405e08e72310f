package adnt_test

import (
	"fmt"
	"slices"

	"facelive/recognize/adnt"
)

func Example() {
	ada := [][]float32{{1, 0, 0, 0}, {0.8, 0.6, 0, 0}}
	bob := [][]float32{{0, 0, 1, 0}, {0, 0, 0.8, 0.6}}
	config := adnt.Compact(4)
	template, err := adnt.Pretrain(slices.Concat(ada, bob), config)
	if err != nil {
		panic(err)
	}
	adaModel, _ := template.FineTune(ada, config)
	bobModel, _ := template.FineTune(bob, config)

	var ballot adnt.Ballot
	for id, frame := range [][]float32{{0.96, 0.28, 0, 0}, {0.8, 0.6, 0, 0}, {0, 0, 0.96, 0.28}} {
		ballot.Add(id, frame, 1)
	}
	tallies := ballot.Count([]*adnt.Model{adaModel, bobModel})
	fmt.Println("Ada", tallies[0].Votes, "Bob", tallies[1].Votes)
	// Output: Ada 2 Bob 1
}
