package web

import (
	"net/http"
	"net/http/pprof"
	"slices"

	"facelive/internal/store"
)

// audience is who may use a route. An administrator may use all, so a route that names nobody is theirs alone.
type audience uint8

const (
	administrator audience = 0
	viewer        audience = 1 << iota
	tablet
	anybody
)

type handler = func(http.ResponseWriter, *http.Request) error

type route struct {
	pattern string
	who     audience
	handle  handler
}

// routes are all that the server answers, but for CompreFace's API, which has its own key.
//
// A viewer reaches a route with {camera} in it only for a camera of theirs. Any other route for
// viewers must itself leave out what other cameras saw, or else be wrapped in ofAllCameras.
func (s *server) routes() []route {
	return slices.Concat(s.attendanceRoutes(), s.kioskRoutes(), s.deskRoutes(), s.peopleRoutes(), s.videoRoutes(), s.redactionRoutes(), s.exportRoutes(), []route{
		{"GET /{$}", viewer, appFiles},
		{"GET /app/", viewer | tablet, appFiles},
		{"GET /healthz", anybody, s.health},
		{"GET /login", anybody, s.login},
		{"POST /login", anybody, s.login},
		{"GET /api/openapi.yaml", viewer, describe},
		{"GET /metrics", viewer, ofAllCameras(s.metrics)},
		{"GET /api/status", viewer, s.status},
		{"GET /api/events", viewer, endless(s.events)},
		{"GET /api/here", viewer, s.here},

		{"POST /logout", viewer, s.logout},
		{"PUT /api/password", viewer, s.changePassword},
		{"GET /api/users", administrator, s.listAccounts(store.User)},
		{"POST /api/users", administrator, s.addUser},
		{"PATCH /api/users/{id}", administrator, s.changeUser},
		{"DELETE /api/users/{id}", administrator, s.removeAccount(store.User)},
		{"GET /api/sessions", administrator, s.listSessions},
		{"DELETE /api/sessions/{id}", administrator, s.endLogin},
		{"GET /api/tokens", administrator, s.listAccounts(store.Token)},
		{"POST /api/tokens", administrator, s.addToken},
		{"DELETE /api/tokens/{id}", administrator, s.removeAccount(store.Token)},
		{"GET /api/log", administrator, s.listLog},

		{"GET /api/cameras", viewer, s.listCameras},
		{"POST /api/cameras", administrator, s.addCamera},
		{"GET /api/cameras/{camera}/settings", administrator, s.cameraSettings},
		{"PUT /api/cameras/{camera}/sender", administrator, s.keepSender},
		{"PATCH /api/cameras/{camera}", administrator, s.changeCamera},
		{"DELETE /api/cameras/{camera}", administrator, s.removeCamera},
		{"GET /api/cameras/{camera}/stream.mjpeg", viewer, endless(s.mjpeg)},
		{"GET /api/cameras/{camera}/snapshot.jpg", viewer, s.snapshot},
		{"POST /api/cameras/{camera}/frames", administrator, s.receiveFrame},
		{"GET /api/cameras/{camera}/tracks/{track}/crop.jpg", viewer, s.trackCrop},
		{"POST /api/cameras/{camera}/tracks/{track}/name", administrator, s.nameTrack},
		{"POST /api/demo", administrator, s.startDemo},
		{"POST /api/preview", administrator, s.preview},
		{"POST /api/discovery", administrator, s.discover},
		{"POST /api/discovery/streams", administrator, s.listStreams},

		{"GET /api/settings", administrator, s.showSettings},
		{"PATCH /api/settings", administrator, s.changeSettings},
		{"POST /api/settings/mqtt/test", administrator, s.testBroker},
		{"POST /api/webhooks", administrator, s.saveWebhook},
		{"PATCH /api/webhooks/{id}", administrator, s.saveWebhook},
		{"DELETE /api/webhooks/{id}", administrator, s.removeWebhook},
		{"POST /api/webhooks/{id}/test", administrator, s.testWebhook},
		{"GET /api/alerts", administrator, s.showAlerts},
		{"POST /api/alerts/destinations", administrator, withPatch(s.saveDestination)},
		{"PATCH /api/alerts/destinations/{id}", administrator, withPatch(s.saveDestination)},
		{"DELETE /api/alerts/destinations/{id}", administrator, s.removeDestination},
		{"POST /api/alerts/destinations/{id}/test", administrator, withPatch(s.testDestination)},
		{"POST /api/alerts/test", administrator, withPatch(s.testDestination)},
		{"POST /api/alerts/rules", administrator, withPatch(s.saveRule)},
		{"PATCH /api/alerts/rules/{id}", administrator, withPatch(s.saveRule)},
		{"DELETE /api/alerts/rules/{id}", administrator, s.removeRule},
		{"GET /api/doctor", administrator, s.doctor},

		{"GET /api/sightings", viewer, s.listSightings},
		{"GET /api/tallies", viewer, s.tallySightings},
		{"GET /api/sightings/{id}/crop.jpg", viewer, s.sightingCrop},
		{"GET /api/sightings/{id}/frame.jpg", viewer, s.withClip(s.clipFrame)},
		{"GET /api/sightings/{id}/clip.mp4", viewer, endless(s.withClip(s.clipFile))},
		{"GET /api/sightings/{id}/clip", viewer, s.withClip(s.describeClip)},
		{"GET /pictures/{link}", anybody, s.linkedPicture},
		{"POST /api/sightings/{id}/review", administrator, s.reviewSighting},
		{"DELETE /api/sightings/{id}", administrator, s.eraseSighting},

		{"GET /api/decisions", administrator, s.listDecisions},
		{"POST /api/decisions", administrator, s.addDecision},
		{"GET /api/decisions/{id}", administrator, withNumber(s.showDecision)},
		{"DELETE /api/decisions/{id}", administrator, withNumber(s.undoDecision)},
		{"GET /api/decisions/{id}/crop.jpg", administrator, withNumber(s.decisionCrop)},
		{"GET /api/jobs", administrator, s.listJobs},
		{"POST /api/jobs/{kind}", administrator, s.startJob},
		{"DELETE /api/jobs/{kind}", administrator, s.cancelJob},

		{"GET /api/strangers", administrator, s.listStrangers},
		{"GET /api/strangers/{id}", administrator, withNumber(s.showStranger)},
		{"POST /api/strangers/{id}/name", administrator, withNumber(s.nameStranger)},
		{"POST /api/strangers/{id}/merge", administrator, withNumber(s.mergeStranger)},
		{"DELETE /api/strangers/{id}", administrator, withNumber(s.eraseStranger)},
		{"GET /api/tracks/{id}/crop.jpg", viewer, s.sightingCrop},
		{"POST /api/tracks/{id}/move", administrator, s.moveTrack},
		{"DELETE /api/tracks/{id}/name", administrator, s.refuseTrack},
		{"GET /api/appearances", administrator, s.search},
		{"POST /api/appearances", administrator, s.searchPhoto},

		{"GET /whep/{camera}", viewer, noContent},
		{"GET /whep/{camera}/{session}", viewer, noContent},
		{"OPTIONS /whep/{camera}", viewer, offerOptions},
		{"POST /whep/{camera}", viewer, s.whep},
		{"OPTIONS /whep/{camera}/{session}", viewer, offerOptions},
		{"DELETE /whep/{camera}/{session}", viewer, s.endSession},
		{"GET /whip/{camera}", administrator, noContent},
		{"GET /whip/{camera}/{session}", administrator, noContent},
		{"OPTIONS /whip/{camera}", administrator, offerOptions},
		{"POST /whip/{camera}", administrator, s.whip},
		{"DELETE /whip/{camera}/{session}", administrator, s.endSession},

		// pprof's cmdline is left out, since a command line may hold cameras' passwords.
		{"GET /debug/pprof/", administrator, s.profile(pprof.Index)},
		{"GET /debug/pprof/profile", administrator, s.profile(pprof.Profile)},
		{"GET /debug/pprof/trace", administrator, s.profile(pprof.Trace)},
	})
}
