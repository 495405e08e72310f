# The screen's words in German. They are machine-translated, and no native speaker has checked them.
language: de
direction: ltr
idle: Zum Ein- oder Ausstempeln in die Kamera schauen
closer: Bitte näher kommen
dark: Es ist zu dunkel
face: Bitte zur Kamera schauen
still: Bitte stillhalten
turn: Drehen Sie den Kopf langsam zur Seite
unknown: Sie wurden nicht erkannt. Bitte verwenden Sie Ihre PIN
no_camera: Die Kamera funktioniert nicht. Bitte verwenden Sie Ihre PIN
no_server: Verbindung wird wiederhergestellt…
unpaired: Dieser Bildschirm ist nicht gekoppelt. Bitte informieren Sie die Verwaltung
failed: Das konnte nicht gespeichert werden. Bitte informieren Sie die Verwaltung
hello: Willkommen, {name}
goodbye: Auf Wiedersehen, {name}
in: Kommen
out: Gehen
not_me: Das bin ich nicht
checked_in: Eingestempelt um {time} Uhr
checked_out: Ausgestempelt um {time} Uhr
use_pin: Meine PIN verwenden
id: Ihre Personalnummer
pin: PIN
ok: OK
cancel: Abbrechen
wrong_pin: Personalnummer und PIN passen nicht zusammen
too_many: Zu viele Versuche. Bitte warten Sie einige Minuten
withdraw: Meine Gesichtsdaten löschen
withdraw_sure: Gesichtsdaten löschen? Ihre PIN funktioniert weiterhin.
withdrawn: Ihre Gesichtsdaten sind gelöscht
enrol: Registrieren
agree: Ich stimme zu
name: Ihr Name
choose_pin: Eine PIN mit 4 bis 12 Ziffern
bad_details: Bitte geben Sie Namen, Personalnummer und eine PIN mit 4 bis 12 Ziffern an
id_taken: Diese Personalnummer ist vergeben. Wenn es Ihre ist, geben Sie Ihre PIN an
look_1: Schauen Sie gerade in die Kamera
look_2: Drehen Sie den Kopf etwas zur Seite
look_3: Und etwas zur anderen Seite
start_again: Das hat nicht geklappt. Bitte beginnen Sie von vorn
applied: Danke. Sie können einstempeln, sobald die Verwaltung zugestimmt hat
privacy: Diese Kamera vergleicht Gesichter mit denen registrierter Personen, um die Anwesenheit zu erfassen. Sie speichert kein Bild von Personen, die weder registriert sind noch es beantragt haben.
nobody_enrolled: Noch ist kein Gesicht registriert, daher erkennt die Kamera niemanden
busy: Jemand benutzt einen anderen Bildschirm. Bitte warten Sie, oder verwenden Sie Ihre PIN
unsure: Das wurde vielleicht nicht gespeichert. Bitte versuchen Sie es noch einmal
no_kiosk: Dieses Terminal ist ausgeschaltet
today: "Heute: {hours} Std. {minutes} Min."
choose_language: Sprache
keypad: Ziffernblock
backspace: Löschen
letters: Buchstaben
consent: Bevor Sie sich registrieren
details: Ihre Angaben
step: Bild {step} von {steps}
no_face: Niemand ist zu sehen. Bitte stellen Sie sich in den Umriss
enrol_left: Ihr Gesicht war nicht mehr zu sehen, daher wurde nichts gespeichert. Bitte beginnen Sie von vorn
id_applied: Mit dieser Personalnummer gibt es schon einen Antrag
