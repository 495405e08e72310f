package web

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"facelive/internal/store"
)

func TestCorrectionsNameTheirAuthorAndFollowTheFilter(t *testing.T) {
	t.Parallel()
	s := newSite(t, withToken)
	s.addUser("root", "admin", "null")
	ada, bob := store.Member{Name: "Ada"}, store.Member{Name: "Bob"}
	require.NoError(t, s.Library.Store.SaveMembers(&ada, &bob))
	const shift = `{"person": %q, "reason": "forgot", "shifts": [{"in": {"time": "2026-03-02T09:00"}, "out": {"time": "2026-03-02T17:00"}}]}`
	s.want(204, "POST /api/shifts", fmt.Sprintf(shift, ada.Person), s.logIn("root"))
	s.want(204, "POST /api/shifts", fmt.Sprintf(shift, bob.Person), bearer)
	const day = "?from=2026-03-02&to=2026-03-02"
	for _, route := range []string{"GET /api/attendance", "GET /api/attendance/grid"} {
		hers := s.want(200, route+day+"&person=ada", "", bearer).body
		assert.Contains(t, hers, `"author":"root"`)
		assert.NotContains(t, hers, "Bob")
		assert.Contains(t, s.want(200, route+day, "", bearer).body, `"author":"the server's token"`)
	}
	s.want(200, "GET /api/attendance.xlsx", "", bearer)
	s.refuses(409, "has not ended", "PUT /api/attendance/approval?from=today&to=today", "", bearer)
	s.want(204, "PUT /api/attendance/approval"+day, "", bearer)
	s.refuses(409, "is approved", "POST /api/people/"+ada.Person+"/merge", object("into", bob.Person), bearer)
}
