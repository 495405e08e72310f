//go:build matprofile

package live

import (
	"os"
	"testing"

	"facelive/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.RunWithoutLeaks(m)) }
