# Settings for `facelive run --config FILE`. Every setting is shown with its
# default, and any may be left out. Flags override this file, and both override
# what is set in the web app. SIGHUP has facelive read the file again.

# Where the web app listens. On any address but loopback it needs a token.
listen: 127.0.0.1:8420

# How sure to be before naming: low, normal or high. Higher gives fewer names,
# and fewer wrong ones.
strictness: normal

# Whose faces to hide in streams, snapshots and stored sightings: none,
# strangers or all. While somebody watches, it costs a look at every frame.
blur: none

# Keep a clip of each visit, from 3 s before it to 3 s after, and its sound.
# Recording sound needs consent in many places.
clips: false
clip_sound: false

# These run beside the cameras that are added in the web app. With none here,
# webcam 0 is used if there is one, until it is removed in the app.
cameras:
#  - name: door
#    # A webcam's number or device; an rtsp, rtsps, rtmp, rtmps, http or https
#    # address; a video file, from this file's folder; or whip, to wait for a
#    # sender at /whip/door.
#    source: rtsp://user:password@192.0.2.10/stream
#    # The camera's small stream. It is watched for movement, so that the large
#    # one is decoded only when something happens.
#    substream: ""
#    # In place of those in the address. These need no percent-encoding.
#    username: ""
#    password: ""
#    # Play a file again when it ends.
#    loop: false
#    # Ignore faces narrower than this many pixels. 0 means 16, or more above
#    # 1080p. Doubling it makes the search for new faces about four times cheaper.
#    min_face: 0
#    # Turn the picture clockwise by 0, 90, 180 or 270 degrees. Left empty, it is
#    # turned if the first faces are not upright. Areas are of the turned picture.
#    rotate:
#    # One area or a list. Each is [left, top, width, height], or the corners of
#    # a polygon, in fractions of the picture. A face is in one when its centre is.
#    watch: [0, 0, 1, 1]
#    ignore:
#      - [0.7, 0.1, 0.25, 0.3] # a television
#      - [[0, 0], [0.3, 0], [0, 0.5]] # the street
#    # Start with the camera closed. The switch in the web app overrules this.
#    paused: false
#    # watch, the default, stores sightings. kiosk checks people in and out.
#    role:
#    # Its own, in place of those above. Left empty, a kiosk's camera has the
#    # strictness below, and no blur. It never has clips.
#    strictness:
#    blur:
#    clips:
#    clip_sound:

# Where the app's "Find cameras" asks for ONVIF cameras. A camera's own address
# reaches one on another network.
discovery: 239.255.255.250:3702

# The check-in desk. `facelive kiosk` turns it on, and so does a camera's role.
kiosk:
  # Turn it on with no camera of the server's, so that each screen uses its own.
  enabled: false
  # What the screen calls this place.
  site_name: ""
  # A PNG, JPEG, GIF or WebP file. It replaces the app's, and is remembered.
  logo: ""
  # Those that the screen offers, such as [en, es]; it starts in the first. All
  # but English are machine-translated.
  languages: []
  # A sound with each greeting.
  sound: true
  strictness: high
  # turn asks for a head turn, which stops photos, and is advised. Or none.
  liveness: none
  # Let people apply to be enrolled, at the screen.
  self_enrol: false
  # Coming back within this time makes no second record.
  cooldown_seconds: 120
  # Such as Europe/Berlin. It is remembered. The default is this machine's.
  timezone: ""
  # A file with the screen's wording, as `facelive kiosk --sample-words` prints it.
  words: ""

# Files and folders to index in the background, and to watch for changes.
index: []
# Folders within which an administrator may add more in the web app. They can
# then see every video and photo below these. With none, the app adds none.
index_roots: []

stream:
  # Viewers get a picture of at most this height. Encoding costs by the pixel.
  # With 0, the web app gets a camera's own H.264 at any size, and the rest is 720.
  max_height: 0
  # Across all cameras. Further viewers are refused.
  max_viewers: 32
  # The one UDP port for WebRTC. 0 means the same number as the web app's port.
  ice_port: 0
  # An IP address from which that port is forwarded to this machine, by a router
  # or a container's host. No STUN server is ever asked.
  public_address: ""

access:
  # Host names under which a reverse proxy, or your own DNS, serves facelive.
  # This or base_path turns the token on.
  hosts: []
  # The path under which a reverse proxy serves it, such as /faces.
  base_path: ""
  # Sites whose pages may play /whep/CAMERA, such as https://home.example.
  embed_origins: []
  # Serve HTTPS, which a phone needs to share its camera: auto, to make a
  # certificate, or the path of one in PEM form.
  tls: ""
  # That certificate's key, if it is in another file.
  tls_key: ""

# Days for which sightings are kept. 0 stores none.
keep:
  days: 30
  stranger_days: 7
  # The most that clips may take of the disk. The oldest go first.
  clip_gigabytes: 10

# What alerts, MQTT and webhooks are told of.
visits:
  # A visit ends when somebody has been out of view for this long. Coming back
  # sooner makes no second arrival. A stranger is remembered for 30 s at most.
  gap_seconds: 30
  # A face with no name is reported as a stranger's after this long. Lower is
  # quicker, and reports more residents who were slow to be named. Leave this
  # line out to have those who are plainly strangers reported within 4 s.
  stranger_seconds: 10

# The address at which phones and other systems reach the app, for links in
# what they are sent, such as https://faces.example or http://192.0.2.5:8420.
base_url: ""

# Messages with a picture, when somebody comes. Those of the web app run beside these.
alerts:
  destinations:
#    - name: phone
#      # ntfy, telegram, pushover or email. Each reads only its own settings.
#      service: ntfy
#      # Left empty, it is the service's public server. E-mail needs one, such
#      # as smtp.example.com:587.
#      server: https://ntfy.example
#      # ntfy's. Whoever knows an open topic can read it.
#      topic: choose-a-long-random-one
#      # ntfy's access token, Telegram's bot token, or Pushover's application token.
#      token: ""
#      # Telegram's.
#      chat: ""
#      # Pushover's.
#      user_key: ""
#      # For e-mail, or for ntfy in place of a token.
#      username: ""
#      password: ""
#      # For e-mail: starttls, tls or none. Left empty, it goes by the port.
#      security: ""
#      from: ""
#      to: []
  rules:
#    - name: Strangers at night
#      # Any of known, stranger and seen_before, and any people by name or id.
#      who: [stranger]
#      people: []
#      # Left empty, each of these means all.
#      cameras: []
#      days: Mon-Fri
#      # Hours that pass midnight belong to the day on which they start.
#      hours: 22:00-06:00
#      # Such as Europe/Berlin. The default is this machine's.
#      timezone: ""
#      # Tell of a person once in this time at most. Strangers count as one.
#      cooldown_minutes: 10
#      # Names of the destinations above. Left empty, it is all of them.
#      to: [phone]

mqtt:
  # Such as mqtt://192.0.2.5, mqtts://broker.example or ws://192.0.2.5:9001.
  broker: ""
  username: ""
  password: ""
  # A file with the authority that signed the broker's certificate, if it is your own.
  ca: ""
  # Each facelive on one broker needs a topic of its own.
  topic: facelive
  discovery_prefix: homeassistant
  # Add to each event a link to the visit's picture. It needs base_url. Whoever
  # has the link can see that one picture for a day, with no login.
  pictures: false

webhooks:
#  - url: https://home.example/api/webhook/faces
#    # Make one with: echo whsec_$(openssl rand -base64 32)
#    secret: whsec_RG8gbm90IHVzZSB0aGlzOyBtYWtlIHlvdXIgb3duLg==
#    # An empty list means all. Events are person, stranger and kiosk, or in full,
#    # as in person.arrived. People are names or ids, and leave strangers out.
#    events: []
#    people: []
#    cameras: []
#    # Send one event of a kind for each person and camera in this time at most.
#    cooldown_seconds: 0
#    # As for MQTT.
#    pictures: false

# Serve Go's profiler at /debug/pprof/, under the same access rules as the API.
pprof: false
