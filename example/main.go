// Command example embeds facelive. It enrols one photo, and plays other pictures as frames.
//
//	example DATA_FOLDER NAME PHOTO FRAME.jpg...
package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	_ "image/jpeg"
	"log"
	"os"
	"time"

	"facelive"
)

func main() {
	classic := flag.Bool("classic", false, "use the pack that needs no model files")
	if flag.Parse(); flag.NArg() < 4 {
		log.Fatal("usage: example DATA_FOLDER NAME PHOTO FRAME.jpg...")
	}
	if err := run(context.Background(), flag.Args(), facelive.Options{Classic: *classic}); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, options facelive.Options) error {
	library, err := facelive.Open(ctx, args[0], options)
	if err != nil {
		return err
	}
	defer library.Close()
	if _, err := library.Enroll(ctx, args[1], args[2]); err != nil {
		return err
	}
	stream := library.NewStream(func(e facelive.Event) {
		if e.Kind == facelive.Ended {
			fmt.Printf("track %d: %s %s\n", e.Track, e.Status, e.Name)
		}
	})
	defer stream.Close()
	for i, path := range args[3:] {
		frame, err := read(path)
		if err != nil {
			return err
		}
		if err := stream.Feed(frame, time.Duration(i)*time.Second/10); err != nil {
			return err
		}
	}
	return nil
}

func read(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	frame, _, err := image.Decode(file)
	return frame, err
}
