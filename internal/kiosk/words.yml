# What the kiosk's screen says. Translate any of it, and start with
# `facelive kiosk --words FILE`. Lines that are left out come from the built-in
# translation into that language, or else stay as they are here.

# A language tag, for the clock and for screen readers; and ltr or rtl.
language: en
direction: ltr

idle: Look at the camera to check in or out
closer: Come closer
dark: It is too dark
face: Please face the camera
still: Hold still
turn: Slowly turn your head to one side
unknown: You were not recognised. Please use your PIN
no_camera: The camera is not working. Please use your PIN
no_server: Reconnecting…
unpaired: This screen is not paired. Please tell the administrator
failed: That could not be recorded. Please tell the administrator

hello: Welcome, {name}
goodbye: Goodbye, {name}
in: In
out: Out
not_me: Not me
checked_in: Checked in at {time}
checked_out: Checked out at {time}

use_pin: Use my PIN
id: Your id
pin: PIN
ok: OK
cancel: Cancel
wrong_pin: That id and PIN do not match
too_many: Too many tries. Please wait a few minutes
withdraw: Erase my face
withdraw_sure: Erase your face? Your PIN will still work.
withdrawn: Your face is erased

enrol: Enrol
agree: I agree
name: Your name
choose_pin: A PIN of 4 to 12 digits
bad_details: Please give a name, an id, and a PIN of 4 to 12 digits
id_taken: That id is taken. If it is yours, give its PIN
look_1: Look straight at the camera
look_2: Turn your head a little to one side
look_3: And a little to the other
start_again: That did not work. Please start again
applied: Thank you. You can check in once an administrator has approved

privacy: This camera compares faces with those of enrolled people, to record attendance. It keeps no picture of anyone who has not enrolled or applied to.
nobody_enrolled: No face is enrolled yet, so the camera recognises nobody
busy: Somebody is using another screen. Please wait, or use your PIN
unsure: That may not have been recorded. Please try again
no_kiosk: This kiosk is switched off
today: "Today: {hours} h {minutes} min"
choose_language: Language
keypad: Keypad
backspace: Delete
letters: Letters
consent: Before you enrol
details: About you
step: Picture {step} of {steps}
no_face: Nobody is in view. Please stand in the outline
enrol_left: Your face went out of view, so nothing was kept. Please start again
id_applied: Somebody has applied with that id already
