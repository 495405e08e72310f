package history

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"facelive/internal/engine/gallery"
	"facelive/internal/testkit"
)

// BenchmarkSeenBefore searches 100,000 random faces.
func BenchmarkSeenBefore(b *testing.B) {
	testkit.NeedNeural(b)
	dir := b.TempDir()
	h := New(gallery.New(testkit.Store(b, dir), testkit.Pack(b, testkit.PackName())))
	files, _ := filepath.Glob(filepath.Join(dir, "*.db"))
	db := sqlx.MustOpen("sqlite3", files[0])
	defer db.Close()
	db.MustExec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
		INSERT INTO sightings (id, track, began, ended, quality, network) SELECT printf('%036d', i), i, i, i, 1, ? FROM n`, h.network())
	db.MustExec("INSERT INTO means SELECT NULL, id, network, randomblob(256) FROM sightings")
	call(b, h, 1, time.Hour, nil)
	now := call(b, h, 1, 0, nil)
	for b.Loop() {
		again, err := h.SeenBefore(b.Context(), now)
		require.NoError(b, err)
		require.True(b, again)
	}
}
