package kiosk

// Language is one that the screen has built in.
type Language struct {
	Tag string `json:"tag"`
	// Name is in the language itself.
	Name              string `json:"name"`
	MachineTranslated bool   `json:"machine_translated"`
}

// Languages lists the built-in ones.
func Languages() []Language {
	return []Language{{"en", "English", false}, {"es", "Español", true}, {"fr", "Français", true}, {"de", "Deutsch", true}, {"ar", "العربية", true}}
}
