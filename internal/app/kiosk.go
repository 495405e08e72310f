package app

import (
	"fmt"
	"os"

	"facelive/internal/config"
	"facelive/internal/kiosk"
	"facelive/internal/kiosk/attendance"
	"facelive/internal/kiosk/logo"
	"facelive/internal/people"
	"facelive/internal/setup"
	"facelive/internal/store"
)

func (o Options) openKiosk(registry *people.Registry) (*kiosk.Kiosk, error) {
	if err := checkKiosk(o.Settings.Kiosk); err != nil {
		return nil, BadSetting{err}
	}
	book, err := attendance.Open(o.Library.Store, o.Settings.Kiosk.Timezone)
	if err != nil {
		return nil, err
	}
	return kiosk.New(o.Library, registry.By("kiosk"), book, o.deskOptions(o.Settings.Kiosk, book)), nil
}

// checkKiosk finds the mistakes in a file's settings that reading it cannot.
func checkKiosk(k config.Kiosk) error {
	if _, err := readLogo(k); err != nil {
		return err
	}
	return setup.CheckLanguages(k)
}

// readLogo returns nil if the settings give none.
func readLogo(k config.Kiosk) (picture []byte, err error) {
	if k.Logo == "" {
		return nil, nil
	}
	file, err := os.Open(k.Logo)
	if err == nil {
		defer file.Close()
		picture, err = logo.Read(file)
	}
	if err != nil {
		return nil, fmt.Errorf("kiosk.logo: %w", err)
	}
	return picture, nil
}

// rememberKiosk stores the zone and the logo that a file or a flag gives.
func (o Options) rememberKiosk(k config.Kiosk) error {
	picture, err := readLogo(k)
	if err == nil && picture != nil {
		err = o.Library.Store.SetLogo(picture)
	}
	if err == nil && k.Timezone != "" {
		err = o.Library.Store.SetSetting(store.Zone, k.Timezone)
	}
	return err
}

// configureKiosk has the desk follow the settings.
func (o Options) configureKiosk(desk *kiosk.Kiosk, k config.Kiosk) error {
	book, err := attendance.Open(o.Library.Store, k.Timezone)
	if err == nil {
		desk.Configure(o.deskOptions(k, book))
	}
	return err
}

func (o Options) deskOptions(k config.Kiosk, book attendance.Book) kiosk.Options {
	desk := o.Kiosk
	desk.SiteName, desk.Languages, desk.Silent, desk.Zone = k.SiteName, k.Languages, !k.Sound, book.Zone
	desk.Turn, desk.SelfEnrol, desk.Cooldown, desk.Log = k.Liveness == "turn", k.SelfEnrol, k.Cooldown(), o.Log
	return desk
}
