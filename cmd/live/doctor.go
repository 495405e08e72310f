package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"gocv.io/x/gocv"

	"facelive/assets"
	"facelive/capture"
	"facelive/detect"
	"facelive/internal/app/home"
	"facelive/internal/store"
	"facelive/internal/web"
	"facelive/models"
)

const rebuildAdvice = "install facelive again; in a clone, delete the .env folder first"

func (a *program) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, and say how to fix it",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var failed error
			for _, f := range a.findings(nil) {
				if f.Mark == "FAIL" {
					failed = errReported
				}
				fmt.Fprintf(a.out, "%-5s %-12s %s\n", f.Mark, f.Name, strings.ReplaceAll(f.Text, "\n", "\n"+strings.Repeat(" ", 19)))
			}
			return failed
		},
	}
}

// findings checks the installation. A server gives the pack that it runs, and its webcams are left alone.
func (a *program) findings(running *models.Pack) (all []web.Finding) {
	check := func(name, failure string, do func() (string, error)) {
		text, err := do()
		if err != nil {
			all = append(all, web.Finding{Name: name, Mark: failure, Text: err.Error()})
		} else {
			all = append(all, web.Finding{Name: name, Mark: "ok", Text: text})
		}
	}
	check("OpenCV", "FAIL", checkOpenCV)
	check("Models", "FAIL", a.checkModels)
	if running != nil {
		check("Backend", "FAIL", func() (string, error) { return checkNetworks(running) })
	} else {
		check("Backend", "FAIL", a.checkBackend)
		check("Cameras", "note", a.checkCameras)
	}
	check("Data folder", "FAIL", a.checkDataFolder)
	return all
}

func checkOpenCV() (string, error) {
	version := gocv.OpenCVVersion()
	if !strings.HasPrefix(version, "4.12.") {
		return "", fmt.Errorf("this is version %s, and facelive needs 4.12; %s", version, rebuildAdvice)
	}
	return "version " + version, nil
}

func (a *program) checkModels() (string, error) {
	state, err := a.packState()
	return "the " + strings.TrimSuffix(state, "."), err
}

func (a *program) checkBackend() (string, error) {
	// Naming the folder keeps it from fetching anything.
	atHand := home.Models{Named: a.models().Dir(), Lacking: func(error) {}}
	pack, err := atHand.Open(context.Background(), a.pack)
	if err != nil {
		pack, err = models.Open(models.Classic, "")
	}
	if err != nil {
		return "", err
	}
	defer pack.Close()
	return checkNetworks(pack)
}

// checkNetworks finds and describes the face in a built-in portrait, with each of a pack's networks.
func checkNetworks(pack *models.Pack) (string, error) {
	backend := "OpenVINO"
	if pack.Base() == models.Classic {
		backend = "OpenCV (OpenVINO can be tried only with the neural pack)"
	}
	portrait, err := capture.DecodePhoto(assets.GraceHopper)
	if err != nil {
		return "", err
	}
	faces, err := detect.InPhoto(pack, portrait)
	if err == nil && len(faces) == 0 {
		err = errors.New("the detector finds no face in a portrait")
	}
	if err == nil {
		_, err = pack.Describe(portrait, faces[0].Landmarks, false)
	}
	if err == nil && pack.Second() != nil {
		_, err = pack.Second().Describe(portrait, faces[0].Landmarks, false)
	}
	if err != nil {
		return "", fmt.Errorf("%w\nTo fix it, %s", err, rebuildAdvice)
	}
	return "a face is found and described on " + backend, nil
}

func (a *program) checkDataFolder() (string, error) {
	dir := a.dataFolder()
	// A folder that is not there yet needs the nearest one above it to be writable.
	existing := dir
	for _, err := os.Stat(existing); os.IsNotExist(err) && existing != filepath.Dir(existing); _, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	probe, err := os.CreateTemp(existing, ".facelive-doctor")
	if err != nil {
		return "", fmt.Errorf("%s cannot be written to (%w); change its permissions, or choose another with --data-dir", dir, errors.Unwrap(err))
	}
	probe.Close()
	os.Remove(probe.Name())

	s, err := a.openStore(store.Peek)
	if err != nil {
		return "", store.Explain(err)
	}
	defer s.Close()
	if err := s.Check(); err != nil {
		return "", store.Explain(err)
	}
	everyone, err := s.People()
	if err != nil {
		return "", store.Explain(err)
	}
	finding := fmt.Sprintf("%s, with %s", dir, count(len(everyone), "person", "people"))
	removed, err := s.Sweep()
	for _, path := range removed {
		finding += "\nRemoved " + path + ", which a killed facelive had left"
	}
	return finding, err
}
