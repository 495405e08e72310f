package main

import (
	"os"
	"testing"

	"facelive/internal/mattest"
)

func TestMain(m *testing.M) { os.Exit(mattest.Run(m)) }
