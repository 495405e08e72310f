package main

import (
	"cmp"
	"context"
	"os"
	"sync"
	"testing"

	"facelive/internal/app/home"
	"facelive/internal/testkit"
	"facelive/internal/testkit/mattest"
	"facelive/models"
)

func TestMain(m *testing.M) {
	if os.Getenv("FACELIVE_TEST_CHILD") == "" && testkit.PackName() == models.Neural {
		sharePacks()
	}
	os.Exit(mattest.Run(m))
}

// sharePacks spares each command the loading of the usual networks. Child processes, and
// commands with a pack or a folder of their own, load them as the program does.
func sharePacks() {
	var shared sync.Map
	load, release := loadPack, closePack
	loadPack = func(m home.Models, ctx context.Context, name string) (*models.Pack, error) {
		if m.Named == os.Getenv("FACELIVE_MODELS_DIR") && (name == "" || name == models.Neural) {
			if pack, err := testkit.SharedPack(cmp.Or(name, models.Dual)); err == nil {
				shared.Store(pack, true)
				return pack, nil
			}
		}
		return load(m, ctx, name)
	}
	closePack = func(pack *models.Pack) {
		if _, keep := shared.Load(pack); !keep {
			release(pack)
		}
	}
}
