# The screen's words in Spanish. They are machine-translated, and no native speaker has checked them.
language: es
direction: ltr
idle: Mire a la cámara para fichar la entrada o la salida
closer: Acérquese
dark: Hay muy poca luz
face: Mire de frente a la cámara
still: No se mueva
turn: Gire despacio la cabeza hacia un lado
unknown: No se le ha reconocido. Use su PIN
no_camera: La cámara no funciona. Use su PIN
no_server: Reconectando…
unpaired: Esta pantalla no está vinculada. Avise al administrador
failed: No se ha podido registrar. Avise al administrador
hello: Hola, {name}
goodbye: Hasta luego, {name}
in: Entrada
out: Salida
not_me: No soy yo
checked_in: "Entrada registrada: {time}"
checked_out: "Salida registrada: {time}"
use_pin: Usar mi PIN
id: Su identificador
pin: PIN
ok: Aceptar
cancel: Cancelar
wrong_pin: El identificador y el PIN no coinciden
too_many: Demasiados intentos. Espere unos minutos
withdraw: Borrar mis datos faciales
withdraw_sure: ¿Borrar sus datos faciales? Su PIN seguirá funcionando.
withdrawn: Sus datos faciales se han borrado
enrol: Darme de alta
agree: Acepto
name: Su nombre
choose_pin: Un PIN de 4 a 12 dígitos
bad_details: Indique un nombre, un identificador y un PIN de 4 a 12 dígitos
id_taken: Ese identificador ya existe. Si es suyo, indique su PIN
look_1: Mire de frente a la cámara
look_2: Gire un poco la cabeza hacia un lado
look_3: Y un poco hacia el otro
start_again: No ha funcionado. Vuelva a empezar
applied: Gracias. Podrá fichar cuando un administrador lo apruebe
privacy: Esta cámara compara los rostros con los de las personas dadas de alta para registrar la asistencia. No guarda imágenes de quien no esté dado de alta ni lo haya solicitado.
nobody_enrolled: Aún no hay ningún rostro dado de alta, así que la cámara no reconoce a nadie
busy: Alguien está usando otra pantalla. Espere o use su PIN
unsure: Puede que no se haya registrado. Inténtelo de nuevo
no_kiosk: Este quiosco está desactivado
today: "Hoy: {hours} h {minutes} min"
choose_language: Idioma
keypad: Teclado numérico
backspace: Borrar
letters: Letras
consent: Antes de darse de alta
details: Sus datos
step: Foto {step} de {steps}
no_face: No se ve a nadie. Colóquese dentro del contorno
enrol_left: Su rostro salió de la imagen y no se ha guardado nada. Vuelva a empezar
id_applied: Ya hay una solicitud con ese identificador
