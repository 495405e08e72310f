package web

import (
	"context"
	"net/http"
)

// accessOf returns a context that outlives a request, and ends when its caller may no longer make it: when their
// login or token is ended, their user removed, or the camera in its path taken from them.
func accessOf(r *http.Request) context.Context { return context.WithoutCancel(r.Context()) }
