# The screen's words in French. They are machine-translated, and no native speaker has checked them.
language: fr
direction: ltr
idle: Regardez la caméra pour pointer
closer: Approchez-vous
dark: Il fait trop sombre
face: Placez-vous face à la caméra
still: Ne bougez plus
turn: Tournez lentement la tête d’un côté
unknown: Visage non reconnu. Utilisez votre code PIN
no_camera: La caméra ne fonctionne pas. Utilisez votre code PIN
no_server: Reconnexion…
unpaired: Cet écran n’est pas associé. Prévenez l’administrateur
failed: L’enregistrement a échoué. Prévenez l’administrateur
hello: Bienvenue, {name}
goodbye: Au revoir, {name}
in: Arrivée
out: Départ
not_me: Ce n’est pas moi
checked_in: Arrivée enregistrée à {time}
checked_out: Départ enregistré à {time}
use_pin: Utiliser mon code PIN
id: Votre identifiant
pin: Code PIN
ok: OK
cancel: Annuler
wrong_pin: L’identifiant et le code PIN ne correspondent pas
too_many: Trop d’essais. Patientez quelques minutes
withdraw: Effacer mes données faciales
withdraw_sure: Effacer vos données faciales ? Votre code PIN restera valable.
withdrawn: Vos données faciales sont effacées
enrol: M’inscrire
agree: J’accepte
name: Votre nom
choose_pin: Un code PIN de 4 à 12 chiffres
bad_details: Indiquez un nom, un identifiant et un code PIN de 4 à 12 chiffres
id_taken: Cet identifiant est déjà pris. Si c’est le vôtre, indiquez son code PIN
look_1: Regardez droit vers la caméra
look_2: Tournez un peu la tête d’un côté
look_3: Puis un peu de l’autre
start_again: Cela n’a pas fonctionné. Recommencez
applied: Merci. Vous pourrez pointer après validation par un administrateur
privacy: Cette caméra compare les visages à ceux des personnes inscrites pour enregistrer les présences. Elle ne garde aucune image de qui n’est pas inscrit et ne l’a pas demandé.
nobody_enrolled: Aucun visage n’est encore inscrit, la caméra ne reconnaît donc personne
busy: Quelqu’un utilise un autre écran. Patientez ou utilisez votre code PIN
unsure: Le pointage n’a peut-être pas été enregistré. Réessayez
no_kiosk: Cette borne est désactivée
today: "Aujourd’hui : {hours} h {minutes} min"
choose_language: Langue
keypad: Pavé numérique
backspace: Effacer
letters: Lettres
consent: Avant de vous inscrire
details: Vos informations
step: Photo {step} sur {steps}
no_face: Personne n’est visible. Placez-vous dans le contour
enrol_left: Votre visage a quitté l’image, rien n’a été conservé. Recommencez
id_applied: Une demande existe déjà avec cet identifiant
