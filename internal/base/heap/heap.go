// Package heap gives memory that the native libraries have freed back to the system.
package heap

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

import (
	"context"
	"time"
)

// KeepTrim works until ctx ends. Decoders come and go on any thread, and glibc keeps
// each thread's freed memory apart, so without this a server grows for hours.
func KeepTrim(ctx context.Context) {
	for ticks := time.Tick(20 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			C.trim()
		}
	}
}
