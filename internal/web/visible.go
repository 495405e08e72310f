package web

import (
	"net/http"
	"slices"

	"facelive/internal/cameras"
	"facelive/internal/store"
	"facelive/recognize"
)

// What a viewer who was given only some cameras may see. To them, the rest does not exist.

func (c caller) seesAll() bool { return c.Cameras == nil }

func (c caller) sees(cameraID string) bool {
	return c.seesAll() || slices.Contains(c.Cameras, cameraID)
}

// seesRunning finds a camera as the routes with {camera} do.
func (s *server) seesRunning(c caller, name string) bool {
	if c.seesAll() {
		return true
	}
	camera, err := s.Hub.Camera(name)
	return err == nil && c.sees(camera.Status().ID)
}

// seesStored also finds a camera that has stopped.
func (s *server) seesStored(c caller, name string) bool {
	if c.seesAll() {
		return true
	}
	camera, err := s.Library.Store.Camera(name)
	return err == nil && c.sees(camera.ID)
}

// ofAllCameras guards what cannot be told apart by camera. A photo is such, since it outlasts the sighting that it came from.
func ofAllCameras(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !callerOf(r.Context()).seesAll() {
			return refuse(http.StatusForbidden, "only those who may see all cameras may see that")
		}
		return handle(w, r)
	}
}

// visiblePeople keeps those whom the caller's cameras have seen, or see now.
func (s *server) visiblePeople(c caller, everyone ...store.Person) ([]store.Person, error) {
	if c.seesAll() {
		return everyone, nil
	}
	ids, err := s.Library.Store.SeenOn(c.Cameras)
	seen := map[string]bool{}
	for _, id := range ids {
		seen[id] = true
	}
	for _, status := range s.cameraStatuses(c) {
		for _, face := range status.Faces {
			seen[face.Person] = true
		}
	}
	return slices.DeleteFunc(everyone, func(p store.Person) bool { return !seen[p.ID] }), err
}

// visiblePerson passes on the result of looking somebody up, with one refusal for whoever is missing or hidden.
func (s *server) visiblePerson(c caller, person store.Person, err error) (store.Person, error) {
	if c.seesAll() {
		return person, err
	}
	visible, errVisible := s.visiblePeople(c, person)
	if errVisible == nil && (err != nil || len(visible) == 0) {
		return store.Person{}, store.ErrNotFound
	}
	return person, errVisible
}

// evidence leaves out whom a face only resembled, since the caller's cameras may never have seen them.
func (c caller) evidence(e recognize.Evidence) recognize.Evidence {
	if !c.seesAll() {
		e.Best, e.RunnerUp = nil, nil
	}
	return e
}

// visibleEvent returns an event as the caller may see it, if at all.
func (s *server) visibleEvent(c caller, e cameras.Event) (event, bool) {
	e.Track.Verdict.Evidence = c.evidence(e.Track.Verdict.Evidence)
	return eventOf(e), s.seesStored(c, e.Camera)
}
