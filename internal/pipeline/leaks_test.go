package pipeline_test

import (
	"os"
	"testing"

	"facelive/internal/mattest"
)

func TestMain(m *testing.M) { os.Exit(mattest.Run(m)) }
