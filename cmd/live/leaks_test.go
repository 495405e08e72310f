//go:build matprofile

package main

import (
	"os"
	"testing"

	"facelive/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.RunWithoutLeaks(m)) }
