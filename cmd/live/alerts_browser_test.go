package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"facelive/internal/config"
)

func TestAlertsInABrowser(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "enroll", markup, u.grace)
	file, got := alertSettings(t)
	settings, err := config.Load(file)
	assert.NoError(t, err)
	v, r := newSetupPage(t), u.serve("--no-webcam")
	const alerts = "[aria-label=Alerts] "
	v.MustNavigate(r.address + "#/settings")
	v.press("button", "Add a destination")
	v.enter("name", "Phone")
	v.enter("server", settings.Alerts.Destinations[0].Server)
	v.enter("topic", "door")
	v.enter("token", "tk_hunter2")
	v.press(alerts+"button", "Send a test")
	v.see(alerts+"span", "The test was sent. These settings are not saved yet.")
	assert.True(t, strings.HasPrefix(string(nextAlert(t, got).picture), "\xff\xd8"))
	v.shoot("alerts-destination")
	v.press(alerts+"button", "Save")
	v.see(alerts+"strong", "Phone")

	v.press("button", "Add a rule")
	v.enter("name", "Nights")
	v.press(alerts+"label", markup)
	v.enter("hours", "9-5")
	v.press(alerts+"button", "Save")
	v.see("[data-field=hours] .problem", "two ways")
	v.shoot("alerts-rule")
	v.enter("hours", "10pm to 6am")
	v.press(alerts+"button", "Save")
	v.see(alerts+"p", markup+" · All cameras · 22:00-06:00 · to Phone")
	v.press(alerts+"button", "Send a test")
	v.see(alerts+"p", "The test was sent.")
	v.shoot("alerts")
	v.press(alerts+"button", "Remove")
	v.see("dialog p", "These rules will send nothing: Nights.")
	v.press("dialog button", "Remove")
	v.see(alerts+".problem", "It has no destination")

	v.enter("clip_gigabytes", "0.5")
	v.press("[aria-label=Retention] button", "Save")
	v.see("dialog p", "whenever they pass 0.5 GB")
	v.press("dialog button", "Save and remove")
	v.see("[aria-label=Retention] span", "Saved.")
	v.shoot("alerts-retention")
	v.assertNoReplyHas("hunter2")
	v.assertClean()
}
