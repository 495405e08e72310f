//go:build matprofile

package pipeline_test

import (
	"os"
	"testing"

	"facelive/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.RunWithoutLeaks(m)) }
