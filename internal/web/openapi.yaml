openapi: 3.0.3
info:
  title: facelive
  version: "1"
  description: >-
    The API that the web app uses. On loopback it needs no login until there is a user; otherwise every route needs one, or a token,
    unless it says otherwise. A viewer gets 403 from a route that is for administrators, and 404 for a camera that is not theirs.
    Times are RFC 3339. Replies may gain fields. A route that corrects, moves or merges gives the id of
    its decision in the header Facelive-Decision.
security: [{ bearer: [] }, { basic: [] }, { cookie: [] }]
paths:
  /healthz:
    get:
      summary: Say that the server runs, or with 503 that its data folder has gone
      security: []
      responses:
        "200": { description: It does, content: { application/json: { schema: { type: object } } } }
        default: { $ref: "#/components/responses/Problem" }
  /login:
    get:
      summary: Show the login page, or log in by a link
      security: []
      parameters: [{ name: token, in: query, schema: { type: string } }]
      responses:
        "200": { description: The page }
        "303": { description: "The cookie is set, or the tablet is paired already" }
        "401": { description: The token is wrong }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Log in
      security: []
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: { type: object, properties: { name: { type: string }, password: { type: string }, token: { type: string } } }
      responses:
        "303": { description: The cookie is set }
        "401": { description: "The name and password, or the token, are wrong" }
        "429": { description: There were too many wrong passwords. Retry-After says how long to wait. }
        default: { $ref: "#/components/responses/Problem" }
  /api/openapi.yaml:
    get:
      summary: Get this file
      responses:
        "200": { description: This file }
        default: { $ref: "#/components/responses/Problem" }
  /metrics:
    get:
      summary: Get the metrics, for Prometheus
      responses:
        "200": { description: The metrics, content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/status:
    get:
      summary: Get the settings that a client may want to show
      responses:
        "200":
          description: The settings
          content:
            application/json:
              schema:
                type: object
                properties:
                  pack: { type: string, description: "dual, neural, classic, or the name of a pack's folder" }
                  blur: { type: string, enum: [none, strangers, all] }
                  strictness: { type: string, enum: [low, normal, high] }
                  kiosk: { type: boolean }
                  watch: { type: boolean, description: It stores sightings. }
                  keep_days: { type: integer }
                  keep_stranger_days: { type: integer }
                  max_upload_bytes: { type: integer }
                  role: { type: string, enum: [administrator, viewer] }
                  user: { type: string, description: "The name of the user, if one has logged in." }
                  logged_in: { type: boolean, description: It is false where no login was needed. }
                  all_cameras: { type: boolean, description: It is false for a viewer who was given only some. }
        default: { $ref: "#/components/responses/Problem" }
  /api/events:
    get:
      summary: Follow what happens, as server-sent events
      description: >-
        started, changed and ended speak of tracks. arrived and departed come once for a person's stay. Each has an Event
        as its data. At most 64 streams may be open, and one that reads too slowly loses events.
      parameters:
        - name: cameras
          in: query
          description: Also send the event cameras, with the list of /api/cameras, up to seven times a second as it changes.
          schema: { type: boolean }
      responses:
        "200": { description: The stream, content: { text/event-stream: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/here:
    get:
      summary: List who has arrived and not departed
      responses:
        "200":
          description: The latest event of each
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Event" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/cameras:
    get:
      summary: List the cameras
      responses:
        "200":
          description: The cameras
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Camera" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Add a camera, at once and for good
      description: It needs name and source. The source cannot be a file.
      requestBody: &cameraSettings { content: { application/json: { schema: { $ref: "#/components/schemas/CameraSettings" } } } }
      responses:
        "201": { $ref: "#/components/responses/Camera" }
        default: { $ref: "#/components/responses/Problem" }
  /api/cameras/{camera}:
    parameters: [$ref: "#/components/parameters/camera"]
    patch:
      summary: Change any of a camera's settings
      description: >-
        What is left out stays, and null gives a setting its default. A source with another host needs the password again.
        A camera whose origin is not app takes only paused, and rotate until the server stops.
      requestBody: *cameraSettings
      responses:
        "200": { $ref: "#/components/responses/Camera" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Remove a camera, unless it is from the settings file or the command line
      responses: &done
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/cameras/{camera}/settings:
    parameters: [$ref: "#/components/parameters/camera"]
    get:
      summary: Get a camera's own settings
      description: It never has the password. It has the source and the user only if the origin is app.
      responses:
        "200": { description: The settings, content: { application/json: { schema: { $ref: "#/components/schemas/CameraSettings" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/cameras/{camera}/sender:
    parameters: [$ref: "#/components/parameters/camera"]
    put:
      summary: Say that a sender is still there, and make its camera if need be
      description: A guest goes 30 s after its sender was last heard from, so one that sends nothing while paused calls this instead.
      responses:
        "200": { $ref: "#/components/responses/Camera" }
        default: { $ref: "#/components/responses/Problem" }
  /api/cameras/{camera}/stream.mjpeg:
    parameters: [$ref: "#/components/parameters/camera"]
    get:
      summary: Watch the annotated picture as MJPEG
      parameters: [$ref: "#/components/parameters/plain"]
      responses:
        "200": { description: About twelve pictures a second, content: { multipart/x-mixed-replace: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/cameras/{camera}/snapshot.jpg:
    parameters: [$ref: "#/components/parameters/camera"]
    get:
      summary: Get the next annotated picture
      parameters:
        - $ref: "#/components/parameters/plain"
        - { name: marks, in: query, description: "Put the boxes and names in the JPEG's comment, as JSON.", schema: { type: boolean } }
      responses: &picture
        "200": { description: The picture, content: { image/jpeg: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/cameras/{camera}/frames:
    parameters: [$ref: "#/components/parameters/camera"]
    post:
      summary: Send one frame to a camera, which is made if need be
      description: At most 8 MB and 4096×2160.
      parameters: [$ref: "#/components/parameters/existing"]
      requestBody: { content: { image/jpeg: {} } }
      responses: *done
  /api/cameras/{camera}/tracks/{track}/crop.jpg:
    parameters: [$ref: "#/components/parameters/camera", $ref: "#/components/parameters/track"]
    get:
      summary: Get a track's best face
      responses: *picture
  /api/cameras/{camera}/tracks/{track}/name:
    parameters: [$ref: "#/components/parameters/camera", $ref: "#/components/parameters/track"]
    post:
      summary: Say who a track is, as a decision of the kind is
      description: The track must be alive, or among the camera's last 12 and have ended within three minutes. A camera never gives a number twice.
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Subject" } } } }
      responses: &enrolled
        "201": { $ref: "#/components/responses/Person" }
        "200":
          description: It was enrolled before, so no photo was added
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/demo:
    post:
      summary: Add the camera demo, which loops the built-in clip
      responses:
        "201": { $ref: "#/components/responses/Camera" }
        default: { $ref: "#/components/responses/Problem" }

  /api/preview:
    post:
      summary: Get one picture from a camera's settings, without saving them
      description: With any blur, all faces that are found in it are hidden. A camera that gives no picture is answered with 422.
      parameters: [{ name: camera, in: query, description: A camera whose settings fill in what is left out., schema: { type: string } }]
      requestBody: *cameraSettings
      responses: *picture
  /api/discovery:
    post:
      summary: Look for webcams, and for ONVIF cameras on the network
      responses:
        "200":
          description: What answered
          content:
            application/json:
              schema:
                type: object
                required: [webcams, cameras]
                properties:
                  webcams:
                    type: array
                    items:
                      type: object
                      required: [name, source]
                      properties: { name: { type: string }, source: { type: string }, problem: { type: string, description: Why it cannot be used. } }
                  cameras:
                    type: array
                    items:
                      type: object
                      required: [name, address]
                      properties: { name: { type: string }, address: { type: string, description: Of its ONVIF service. } }
        default: { $ref: "#/components/responses/Problem" }
  /api/discovery/streams:
    post:
      summary: Ask an ONVIF camera for its streams
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [address]
              properties: { address: { type: string }, username: { type: string }, password: { type: string } }
      responses:
        "200":
          description: "The streams, the largest first. In an address, *** stands for the password."
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [name, source]
                  properties: { name: { type: string }, source: { type: string }, codec: { type: string }, width: { type: integer }, height: { type: integer } }
        default: { $ref: "#/components/responses/Problem" }

  /api/settings:
    get:
      summary: Get the settings that the app can change
      responses: &settings
        "200": { description: The settings, content: { application/json: { schema: { $ref: "#/components/schemas/Settings" } } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      summary: Change strictness, keep, base_url or mqtt, at once and for good
      description: Fewer days remove older sightings at once. A broker on another host needs the password again.
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Settings" } } } }
      responses: *settings
  /api/settings/mqtt/test:
    post:
      summary: Publish one message under TOPIC/test
      description: The body is laid over the saved settings, and is not saved. A failure is answered with 422.
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Broker" } } } }
      responses: *done
  /api/webhooks:
    post:
      summary: Add a webhook
      description: With no secret, one is made. Only this reply shows it.
      requestBody: &webhook { content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } } }
      responses:
        "201": { description: The webhook, content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/webhooks/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    patch:
      summary: Change a webhook, whose id changes with its url
      requestBody: *webhook
      responses:
        "200": { description: The webhook, content: { application/json: { schema: { $ref: "#/components/schemas/Webhook" } } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Remove a webhook
      responses: *done
  /api/webhooks/{id}/test:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Send it one notice of the type test
      description: A failure is answered with 422.
      responses: *done
  /api/alerts:
    get:
      summary: List the alerts' destinations and rules
      responses:
        "200":
          description: Both lists
          content:
            application/json:
              schema:
                type: object
                properties:
                  destinations: { type: array, items: { $ref: "#/components/schemas/Destination" } }
                  rules: { type: array, items: { $ref: "#/components/schemas/Rule" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/alerts/destinations:
    post:
      summary: Add a destination
      requestBody: &destination { content: { application/json: { schema: { $ref: "#/components/schemas/Destination" } } } }
      responses:
        "201": &aDestination { description: The destination, content: { application/json: { schema: { $ref: "#/components/schemas/Destination" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/alerts/destinations/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    patch:
      summary: Change a destination, whose id changes with its name
      description: Another server needs its secrets again.
      requestBody: *destination
      responses:
        "200": *aDestination
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Remove a destination
      responses: *done
  /api/alerts/destinations/{id}/test:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Send a destination one test alert
      description: The body, which may be {}, is laid over its settings, and is not saved. A failure is answered with 422.
      requestBody: *destination
      responses: *done
  /api/alerts/test:
    post:
      summary: Send one test alert to a destination that is not saved
      description: A failure is answered with 422.
      requestBody: *destination
      responses: *done
  /api/alerts/rules:
    post:
      summary: Add a rule
      requestBody: &rule { content: { application/json: { schema: { $ref: "#/components/schemas/Rule" } } } }
      responses:
        "201": &aRule { description: The rule, content: { application/json: { schema: { $ref: "#/components/schemas/Rule" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/alerts/rules/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    patch:
      summary: Change a rule, whose id changes with its name
      description: What is left out stays.
      requestBody: *rule
      responses:
        "200": *aRule
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Remove a rule
      responses: *done
  /api/doctor:
    get:
      summary: Check the installation, as facelive doctor does
      responses:
        "200":
          description: The findings
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  properties: { name: { type: string }, mark: { type: string, enum: [ok, note, FAIL] }, text: { type: string } }
        default: { $ref: "#/components/responses/Problem" }

  /api/people:
    get:
      summary: List the people, by name
      parameters:
        - { name: q, in: query, description: "Parts of the name, in any order. Case, accents, hyphens and apostrophes do not count.", schema: { type: string } }
      responses:
        "200":
          description: The people
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Person" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Add a person with no photo, even if somebody has that name
      requestBody: &name
        content:
          application/json: { schema: { type: object, required: [name], properties: { name: { type: string, maxLength: 200 } } } }
      responses:
        "201": { $ref: "#/components/responses/Person" }
        default: { $ref: "#/components/responses/Problem" }
  /api/people/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a person, with photo_ids
      responses:
        "200": { $ref: "#/components/responses/Person" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      summary: Rename a person
      requestBody: *name
      responses: *done
    delete:
      summary: Erase a person, with their photos, models and all sightings that surely show them
      description: The header Facelive-Doubtful counts the faces that may show them, and are left. /erasure offers those.
      responses: *done
  /api/people/{id}/portrait.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get the photo that was chosen as a person's portrait, or else their first
      responses: *picture
  /api/people/{id}/portrait:
    parameters: [$ref: "#/components/parameters/id"]
    put:
      summary: Choose which of a person's photos is their portrait
      requestBody:
        content:
          application/json:
            schema:
              { type: object, required: [photo], properties: { photo: { type: string } } }
      responses: *done
  /api/people/{id}/differ:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Decide that two people are not one, so that they are not suggested as a pair
      requestBody:
        content:
          application/json:
            schema:
              { type: object, required: [from], properties: { from: { type: string } } }
      responses: *done
  /api/strangers/{id}/differ:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Decide that two strangers are not one
      requestBody:
        content:
          application/json:
            schema:
              { type: object, required: [from], properties: { from: { type: integer } } }
      responses: *done
  /api/people/{id}/near-misses:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: List the nameless faces that came closest to a person
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The likeliest, each with the confidence of being that person, and the count of all
          content:
            application/json:
              schema:
                type: object
                required: [count, appearances]
                properties:
                  count: { type: integer }
                  appearances: { type: array, items: { $ref: "#/components/schemas/Appearance" } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Say which faces are a person, and which are not
      requestBody:
        content:
          application/json:
            schema:
              type: object
              description: At most 500 ids of sightings in all.
              properties:
                "yes": { type: array, items: { type: string } }
                "no": { type: array, items: { type: string } }
                together: { type: boolean, description: Accept faces that were refused with seen_together. }
      responses:
        "201":
          description: A decision of the kind not, and one of the kind confirm, if there are faces for each
          content:
            application/json:
              schema:
                { type: array, items: { $ref: "#/components/schemas/Decision" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/suggestions/near-misses:
    get:
      summary: List the people who have near misses
      parameters: [$ref: "#/components/parameters/wait"]
      responses:
        "200":
          description: Those with the most to gain first
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [person, count]
                  properties: { person: { $ref: "#/components/schemas/Person" }, count: { type: integer } }
        default: { $ref: "#/components/responses/Problem" }
  /api/suggestions/people:
    get:
      summary: List pairs of people who may be one
      parameters:
        - { name: person, in: query, description: "Only pairs with this person, who is then the first of each.", schema: { type: string } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The pairs, the likest first
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [both, likeness]
                  properties:
                    both: { type: array, minItems: 2, maxItems: 2, items: { $ref: "#/components/schemas/Person" } }
                    likeness: { type: number, description: The cosine between their faces. }
        default: { $ref: "#/components/responses/Problem" }
  /api/suggestions/strangers:
    get:
      summary: List pairs of strangers who may be one
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The pairs, the likest first
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [both, likeness]
                  properties:
                    both: { type: array, minItems: 2, maxItems: 2, items: { $ref: "#/components/schemas/Stranger" } }
                    likeness: { type: number, description: The cosine between their faces. }
        default: { $ref: "#/components/responses/Problem" }
  /api/people/{id}/merge:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Give a person's photos and sightings to another, and remove the first
      description: 409 with can_force means that the two were in view together, and 422 that one of them may not have a face.
      requestBody:
        content:
          application/json:
            schema: { type: object, required: [into], properties: { into: { type: string }, force: { type: boolean } } }
      responses: *done
  /api/people/{id}/erasure:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Find a person by their face, and erase them or say what that would take
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                dry_run: { type: boolean, description: Erase nothing. }
                also: { type: array, description: Ids of doubtful faces to erase too., items: { type: string } }
                scope:
                  type: string
                  enum: [everything, consent, membership]
                  default: everything
                  description: Or only the face, by withdrawing their consent or deactivating them.
      responses:
        "200": { description: What goes, content: { application/json: { schema: { $ref: "#/components/schemas/Erasure" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/uploads/room:
    get:
      summary: Ask whether a file would be refused for its size (413) or for lack of room (507)
      parameters: [{ name: bytes, in: query, required: true, schema: { type: integer } }]
      responses: *done
  /api/uploads:
    post:
      summary: Find the faces in a photo or a video, and keep only those, for an hour
      description: The body is the file itself, as for /api/photos.
      requestBody: { content: { "*/*": {} } }
      responses:
        "201":
          description: The upload
          content:
            application/json:
              schema:
                type: object
                required: [id, faces]
                properties:
                  id: { type: string }
                  faces: { type: array, description: Data URLs., items: { type: string } }
        default: { $ref: "#/components/responses/Problem" }
  /api/uploads/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      summary: Remove an upload's faces
      responses: *done
  /api/enrolments:
    post:
      summary: Enrol faces from uploads, judged together
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Subject"
                - type: object
                  required: [faces]
                  properties:
                    faces:
                      type: array
                      maxItems: 200
                      items:
                        type: object
                        required: [upload]
                        properties: { upload: { type: string }, face: { type: integer, description: "Which of several, from 1." } }
      responses:
        "200":
          description: What came of each face
          content:
            application/json:
              schema:
                type: object
                required: [person, results]
                properties:
                  person: { nullable: true, description: Null if they are new and no face was accepted., allOf: [$ref: "#/components/schemas/Person"] }
                  results:
                    type: array
                    items:
                      type: object
                      required: [result]
                      properties:
                        result: { type: string, enum: [accepted, repeat, refused] }
                        refusal: { type: object, description: As the body of any refusal. }
        default: { $ref: "#/components/responses/Problem" }
  /api/photos:
    post:
      summary: Enrol a photo or a video
      description: The body is the file itself, of at most 8 GB, sent with no pause of a minute. At most 8 uploads may be under way.
      parameters:
        - { name: person, in: query, description: A person's id., schema: { type: string } }
        - { name: name, in: query, description: "Or else a name, which makes a person if nobody has it.", schema: { type: string } }
        - { name: new, in: query, description: Make a person even if somebody has that name., schema: { type: boolean } }
        - { name: ask, in: query, description: "Refuse several faces even if one stands out, and list them.", schema: { type: boolean } }
        - { name: face, in: query, description: "Which of several faces, from 1.", schema: { type: integer } }
        - { name: force, in: query, description: Accept a face that was refused with can_force., schema: { type: boolean } }
      requestBody: { content: { "*/*": {} } }
      responses: *enrolled
  /api/photos/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a photo's face crop
      responses: *picture
    patch:
      summary: Move a photo, and the sighting that it was taken from, to somebody else
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Subject" } } } }
      responses: *done
    delete:
      summary: Erase a photo
      responses: *done

  /api/sightings:
    get:
      summary: List the cameras' sightings, newest first
      parameters:
        - { name: person, in: query, description: An id or a name., schema: { type: string } }
        - { name: camera, in: query, schema: { type: string } }
        - { name: id, in: query, description: Only the sightings with these ids., schema: { type: array, items: { type: string } } }
        - { name: before, in: query, description: A cursor. Only sightings older than it., schema: { type: string } }
        - { name: after, in: query, description: A cursor. Only sightings newer than it., schema: { type: string } }
        - { name: visit, in: query, description: As a webhook or an event gives it., schema: { type: string } }
        - { name: track, in: query, description: Its first or last., schema: { type: integer } }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/Status" } }
        - { name: from, in: query, description: "A time, or a date in the server's time zone.", schema: { type: string } }
        - { name: to, in: query, description: "A time, or a date, which is included.", schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, default: 50, maximum: 500 } }
        - { name: offset, in: query, schema: { type: integer, default: 0 } }
      responses:
        "200":
          description: The sightings
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Sighting" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/tallies:
    get:
      summary: Count the cameras' sightings in each slot of a time
      description: It takes the filters of /api/sightings too.
      parameters:
        - { name: slot, in: query, required: true, description: "Seconds. At most 2,000 slots.", schema: { type: integer } }
        - { name: from, in: query, required: true, schema: { type: string } }
        - { name: to, in: query, required: true, schema: { type: string } }
      responses:
        "200":
          description: A tally for each camera that has any
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Tally" } }
        default: { $ref: "#/components/responses/Problem" }
  /api/sightings/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      summary: Erase a sighting, on a camera or in a file
      description: A decision about it stays, with one crop.
      responses: *done
  /api/sightings/{id}/crop.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a sighting's best face
      responses: *picture
  /api/sightings/{id}/frame.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get the whole picture in which its face is clearest, if it has a clip
      responses: *picture
  /api/sightings/{id}/clip.mp4:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get its clip, whole or by ranges
      description: H.265 is converted to H.264, within 720p, as it is read. At most six are converted at once.
      parameters:
        - { name: original, in: query, description: Leave H.265 as it is., schema: { type: boolean } }
        - { name: parts, in: query, description: "Only so many parts, so that the file stays the same while its visit goes on.", schema: { type: integer } }
      responses:
        "200": { description: The clip, content: { video/mp4: {} } }
        "206": { description: A range of it }
        default: { $ref: "#/components/responses/Problem" }
  /api/sightings/{id}/clip:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Describe its clip, with who is where in it
      responses:
        "200":
          description: The clip
          content:
            application/json:
              schema:
                type: object
                required: [start, duration, best, parts, codec, sound, faces]
                properties:
                  start: { type: string, format: date-time }
                  duration: { type: number }
                  best: { type: number, description: The second at which the face is clearest. }
                  parts: { type: integer }
                  codec: { type: string, enum: [h264, hevc] }
                  sound: { type: boolean }
                  faces:
                    type: array
                    items:
                      type: object
                      properties:
                        sighting: { type: string }
                        status: { $ref: "#/components/schemas/Status" }
                        person: { type: string, nullable: true }
                        name: { type: string, nullable: true }
                        boxes:
                          type: array
                          description: "About ten a second. Each is a second of the clip, and then left, top, width and height in fractions of the picture."
                          items: { type: array, items: { type: number } }
        default: { $ref: "#/components/responses/Problem" }
  /pictures/{link}:
    parameters: [{ name: link, in: path, required: true, schema: { type: string } }]
    get:
      summary: Get a visit's face by the link that a destination was sent, for a day
      security: []
      responses: *picture
  /api/sightings/{id}/review:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Confirm or correct a sighting, which changes later verdicts
      requestBody:
        content:
          application/json:
            schema:
              description: The subject is needed only with someone_else.
              allOf:
                - { type: object, required: [review], properties: { review: { $ref: "#/components/schemas/Review" } } }
                - $ref: "#/components/schemas/Subject"
      responses:
        "200": { description: The sighting, content: { application/json: { schema: { $ref: "#/components/schemas/Sighting" } } } }
        default: { $ref: "#/components/responses/Problem" }

  /api/decisions:
    get:
      summary: List decisions, the latest first
      parameters:
        - { name: person, in: query, description: An id or a name., schema: { type: string } }
        - { name: sighting, in: query, schema: { type: string } }
        - { name: before, in: query, description: The last id of the page before., schema: { type: integer } }
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: The decisions
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Decision" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Correct a face, wherever it was seen
      description: >-
        Give one of sighting, stranger, or camera with track. The kind is needs a subject. For confirm and not, the subject
        is by default whom the face is named as.
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - type: object
                  required: [kind]
                  properties:
                    kind: { type: string, enum: [is, confirm, not, not_a_person] }
                    sighting: { type: string, description: "The id of one on a camera, or of a track in a file." }
                    stranger: { type: integer }
                    camera: { type: string }
                    track: { type: integer }
                - $ref: "#/components/schemas/Subject"
      responses:
        "201": { $ref: "#/components/responses/Decision" }
        default: { $ref: "#/components/responses/Problem" }
  /api/decisions/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a decision
      responses:
        "200": { $ref: "#/components/responses/Decision" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Undo a decision
      description: Photos that only it took from a sighting are erased, and so is a person whom it made and who has nothing else.
      responses: *done
  /api/decisions/{id}/crop.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get the face that a decision is about
      responses: *picture
  /api/jobs:
    get:
      summary: List the background jobs
      responses:
        "200":
          description: The jobs
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Job" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/jobs/{kind}:
    parameters: [{ name: kind, in: path, required: true, schema: { type: string } }]
    post:
      summary: Start a job
      responses: *done
    delete:
      summary: Cancel a job
      description: What it has done stays. It starts again within an hour, if there is work for it.
      responses: *done

  /api/strangers:
    get:
      summary: List the people who recur with no name, those seen most often first
      description: Each has only their four clearest tracks here.
      parameters: [$ref: "#/components/parameters/wait", $ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200":
          description: The strangers
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Stranger" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/strangers/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a stranger, with a page of their tracks
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200": { description: The stranger, content: { application/json: { schema: { $ref: "#/components/schemas/Stranger" } } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Erase a stranger's tracks and sightings, and the decisions about them
      responses: *done
  /api/strangers/{id}/name:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Enrol a stranger, and name all their tracks and sightings
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Subject" } } } }
      responses:
        "200": { $ref: "#/components/responses/Person" }
        default: { $ref: "#/components/responses/Problem" }
  /api/strangers/{id}/merge:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Give a stranger's tracks to another
      description: 409 means that the two were in view at once.
      requestBody: { content: { application/json: { schema: { type: object, required: [into], properties: { into: { type: integer } } } } } }
      responses: *done
  /api/tracks/{id}/crop.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get the best face of an indexed track, or of a sighting
      responses: *picture
  /api/tracks/{id}/move:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Move a nameless track or sighting to another stranger, or to a new one
      requestBody: { content: { application/json: { schema: { type: object, properties: { into: { type: integer } } } } } }
      responses:
        "200": { description: Who has it now, content: { application/json: { schema: { type: object, properties: { stranger: { type: integer } } } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/tracks/{id}/name:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      summary: Say that a track or a sighting is not the person whom it is named as
      responses: *done
  /api/appearances:
    parameters: &filters
      - { name: with, in: query, description: People who must be in view too., schema: { type: array, items: { type: string } } }
      - { name: file, in: query, description: "Paths, folders or patterns of names.", schema: { type: array, items: { type: string } } }
      - { name: camera, in: query, description: Names of cameras., schema: { type: array, items: { type: string } } }
      - $ref: "#/components/parameters/wait"
      - { name: from, in: query, description: "A time within a video, or a day of recording.", schema: { type: string } }
      - { name: to, in: query, schema: { type: string } }
    get:
      summary: Search files and cameras for a person
      parameters:
        - &whose { name: person, in: query, description: "A name or an id. With only file, everybody in it.", schema: { type: string } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses: &found
        "200":
          description: A page of appearances, and the count and screen time of all
          content:
            application/json:
              schema:
                type: object
                required: [count, seconds, appearances]
                properties:
                  count: { type: integer }
                  seconds: { type: number }
                  face: { type: string, description: "In a search by photo, the face that was sought, as a data URL." }
                  appearances: { type: array, items: { $ref: "#/components/schemas/Appearance" } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Search files and cameras for the face in a photo, which is not stored
      parameters:
        - { name: ask, in: query, description: "Refuse several faces even if one stands out, and list them.", schema: { type: boolean } }
        - { name: face, in: query, description: "Which of several faces, from 1.", schema: { type: integer } }
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      requestBody: { content: { application/octet-stream: {} } }
      responses: *found
  /api/appearances.csv:
    parameters: *filters
    get:
      summary: Export appearances, with times as a player counts them
      parameters: [*whose, { name: dates, in: query, description: Adds a column with the date and time., schema: { type: boolean } }]
      responses:
        "200": { description: The sheet, content: { text/csv: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/appearances.vtt:
    parameters: *filters
    get:
      summary: Export the appearances in one video as subtitles
      parameters: [*whose]
      responses:
        "200": { description: The subtitles, content: { text/vtt: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/appearances.edl:
    parameters: *filters
    get:
      summary: Export appearances as a CMX 3600 timeline, of files with one frame rate
      parameters: [*whose]
      responses:
        "200": { description: The timeline, content: { text/plain: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/appearances.fcpxml:
    parameters: *filters
    get:
      summary: Export appearances as a timeline for Final Cut Pro or Resolve
      parameters: [*whose]
      responses:
        "200": { description: The timeline, content: { application/octet-stream: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/appearances.xmeml:
    parameters: *filters
    get:
      summary: Export appearances as a timeline for Premiere or Resolve
      parameters: [*whose]
      responses:
        "200": { description: The timeline, content: { application/octet-stream: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/sidecars:
    parameters: *filters
    post:
      summary: Write the names of appearances in XMP sidecars, beside their files
      parameters: [*whose]
      responses:
        "200":
          description: What came of it
          content:
            application/json:
              schema:
                type: object
                required: [written, unchanged, failures]
                properties:
                  written: { type: integer }
                  unchanged: { type: integer }
                  failures: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos:
    get:
      summary: List the indexed videos and photos, the latest recorded first
      description: The header Facelive-Total counts all that pass the filters. It waits for names only if given wait, person or strangers.
      parameters:
        - { name: q, in: query, description: A part of the path., schema: { type: string } }
        - { name: person, in: query, description: Names or ids of people who are all in it., schema: { type: array, items: { type: string } } }
        - { name: strangers, in: query, description: Only those with a nameless face., schema: { type: boolean } }
        - { name: from, in: query, description: A day or an RFC 3339 time., schema: { type: string } }
        - { name: to, in: query, description: Likewise., schema: { type: string } }
        - { name: kind, in: query, schema: { type: string, enum: [video, photo] } }
        - $ref: "#/components/parameters/wait"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200":
          description: The videos
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Video" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a video, with all its appearances
      parameters: [$ref: "#/components/parameters/wait"]
      responses:
        "200": { description: The video, content: { application/json: { schema: { $ref: "#/components/schemas/Video" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos/{id}/file:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get the file itself, if it is still as it was indexed
      description: Under blur, this and the next four give 403.
      responses:
        "200": { description: The file }
        "206": { description: A range of it }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos/{id}/clip.mp4:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get 20 s of a video in a form that any browser plays
      description: It is upright. The header Facelive-Start gives the time in the video of its first frame.
      parameters:
        - { name: start, in: query, description: In whole seconds., schema: { type: integer } }
        - { name: seconds, in: query, description: For a shorter one., schema: { type: integer, maximum: 20 } }
      responses:
        "200": { description: The clip, content: { video/mp4: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos/{id}/picture.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get an indexed photo in a form that any browser shows
      responses: *picture
  /api/videos/{id}/thumbnail.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get a small picture of a video or a photo
      description: It is 404 once any face has been erased from the video.
      responses: *picture
  /api/videos/{id}/playback:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get what a player must know of the file itself
      responses:
        "200":
          description: Its times and its size
          content:
            application/json:
              schema:
                type: object
                required: [start, lead, width, height, rate]
                properties:
                  start: { type: number, description: "The first frame's timestamp in the file, in seconds. All other times in this API count from it." }
                  lead: { type: number, description: "How long the file plays before its first frame, as when the sound starts earlier." }
                  width: { type: integer, description: Before the video's rotate. }
                  height: { type: integer }
                  rate: { type: number, description: The usual number of frames a second. }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos/{id}/boxes:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get where a video's faces are
      parameters:
        - { name: from, in: query, description: In whole seconds., schema: { type: integer } }
        - { name: to, in: query, description: Likewise., schema: { type: integer } }
      responses:
        "200":
          description: >-
            By track id, boxes as seconds and then left, top, width and height in shares of the upright picture.
            Between two that are at most a second apart, the face moves in a straight line.
          content:
            application/json:
              schema: { type: object, additionalProperties: { type: array, items: { type: array, items: { type: number } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Have the job tracing find the boxes and the thumbnail of a video that is not traced
      responses: *done

  /api/folders:
    get:
      summary: List the watched folders, and the roots within which more can be added
      responses:
        "200":
          description: Both
          content:
            application/json:
              schema:
                type: object
                required: [roots, folders]
                properties:
                  roots: { type: array, items: { type: string } }
                  folders: { type: array, items: { $ref: "#/components/schemas/Folder" } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Index and watch a folder within the roots
      requestBody: { content: { application/json: { schema: { type: object, required: [path], properties: { path: { type: string } } } } } }
      responses:
        "201": { description: The folder, content: { application/json: { schema: { $ref: "#/components/schemas/Folder" } } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Stop watching a folder that was added
      parameters:
        - { name: path, in: query, required: true, schema: { type: string } }
        - { name: forget, in: query, description: Erase its files' tracks too., schema: { type: boolean } }
      responses:
        "200":
          description: It is removed
          content: { application/json: { schema: { type: object, required: [tracks_erased], properties: { tracks_erased: { type: integer } } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/folders/browse:
    get:
      summary: List the folders in a folder within the roots
      parameters: [{ name: path, in: query, description: "With none, the roots are listed.", schema: { type: string } }]
      responses:
        "200":
          description: The listing
          content:
            application/json:
              schema:
                type: object
                required: [path, parent, folders, footage]
                properties:
                  path: { type: string }
                  parent: { type: string, description: Empty for a root. }
                  folders: { type: array, items: { type: string } }
                  footage: { type: integer, description: "The files in it, but not below it, that are named as videos or photos." }
        default: { $ref: "#/components/responses/Problem" }

  /api/videos/{id}/redaction:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get the review of a video's or a photo's redaction
      description: >-
        A review lives in memory. It goes at a restart, when any face is erased, when its video is forgotten, and when eight
        others have been used since. Under blur, all of its routes give 403.
      responses: &redaction
        "200": { description: The review, content: { application/json: { schema: { $ref: "#/components/schemas/Redaction" } } } }
        default: { $ref: "#/components/responses/Problem" }
    put:
      summary: Choose whom to hide, and how. A file that was rendered for another choice is dropped
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/RedactionChoice" } } } }
      responses: *redaction
    delete:
      summary: Drop the review and its file, and stop its job
      responses:
        "204": { description: It is gone }
        default: { $ref: "#/components/responses/Problem" }
  /api/videos/{id}/redaction/analysis:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Start to find the faces, as the job redacting
      description: 409 means that the job is busy with something else.
      responses: *redaction
  /api/videos/{id}/redaction/tracks/{track}/face.jpg:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/track"]
    get:
      summary: Get the best view of a track's face
      responses: *picture
  /api/videos/{id}/redaction/preview.jpg:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      summary: Get one frame as it will be rendered
      parameters: [{ name: ms, in: query, description: Milliseconds from the first frame., schema: { type: integer } }]
      responses: *picture
  /api/videos/{id}/redaction/file:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      summary: Start to render the file, as the job redacting
      description: 409 means that the job is busy with something else, or that the faces must be found first.
      responses: *redaction
    get:
      summary: Get the rendered file, which is logged as an export
      responses:
        "200": { description: The file }
        "206": { description: A range of it }
        default: { $ref: "#/components/responses/Problem" }

  /whep/{camera}:
    parameters: [$ref: "#/components/parameters/camera"]
    get: &nothing
      summary: Say that the address is there
      responses: *done
    options: &options
      summary: Say what may be posted
      responses:
        "204": { description: Accept-Post says it }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Watch the annotated picture, as H.264 over WebRTC
      parameters: [$ref: "#/components/parameters/plain"]
      description: The plain picture is the camera's own H.264 where that serves. 409 with Retry-After means that the camera is not online, and 503 that there are too many viewers.
      requestBody: { content: { application/sdp: {} } }
      responses: &answer
        "201": { description: "The answer, with all candidates. Location names the session.", content: { application/sdp: {} } }
        default: { $ref: "#/components/responses/Problem" }
  /whep/{camera}/{session}:
    parameters: [$ref: "#/components/parameters/camera", $ref: "#/components/parameters/session"]
    get: *nothing
    options: *options
    delete: &end
      summary: End a session
      responses:
        "200": { description: Ended }
        default: { $ref: "#/components/responses/Problem" }
  /whip/{camera}:
    parameters: [$ref: "#/components/parameters/camera"]
    get: *nothing
    options: *options
    post:
      summary: Send H.264 or VP8 to a camera, which is made if need be
      description: A new sender replaces the one before. At most 8 cameras can be made this way.
      parameters: [$ref: "#/components/parameters/existing"]
      requestBody: { content: { application/sdp: {} } }
      responses: *answer
  /whip/{camera}/{session}:
    parameters: [$ref: "#/components/parameters/camera", $ref: "#/components/parameters/session"]
    get: *nothing
    delete: *end

  /logout:
    post:
      summary: End this browser's session
      responses: *done
  /api/password:
    put:
      summary: Change one's own password, which ends one's other sessions
      requestBody:
        content:
          application/json: { schema: { type: object, properties: { current: { type: string }, password: { $ref: "#/components/schemas/Password" } } } }
      responses: *done
  /api/users:
    get:
      summary: List the users
      responses: &accounts
        "200":
          description: In order of name
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Account" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Add a user
      description: The first must be an administrator. A caller who needed no login until then is logged in as them.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, password, role]
              properties:
                name: { type: string }
                password: { $ref: "#/components/schemas/Password" }
                role: { $ref: "#/components/schemas/Role" }
                cameras: { $ref: "#/components/schemas/GivenCameras" }
      responses:
        "201": &account { description: The account, content: { application/json: { schema: { $ref: "#/components/schemas/Account" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/users/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    patch:
      summary: Change a user's role, cameras or password
      description: What is left out stays. A new password ends their sessions. The last administrator stays one, with 409.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                password: { $ref: "#/components/schemas/Password" }
                role: { $ref: "#/components/schemas/Role" }
                cameras: { $ref: "#/components/schemas/GivenCameras" }
      responses:
        "200": *account
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Remove a user, unless they are the last administrator
      responses: *done
  /api/sessions:
    get:
      summary: List the browsers that are logged in as a user, or with a named token
      responses:
        "200":
          description: The last used first
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [id, account, browser, address, created, used, current]
                  properties:
                    id: { type: string }
                    account: { type: string, description: A user's or a token's id. }
                    browser: { type: string, description: Its User-Agent. }
                    address: { type: string }
                    created: { type: string, format: date-time }
                    used: { type: string, format: date-time, description: To within an hour. }
                    current: { type: boolean, description: It is the caller's. }
        default: { $ref: "#/components/responses/Problem" }
  /api/sessions/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      summary: End a session, and its streams
      responses: *done
  /api/tokens:
    get:
      summary: List the named tokens
      responses: *accounts
    post:
      summary: Make a named token, which only this reply shows
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, role]
              properties:
                name: { type: string }
                role: { $ref: "#/components/schemas/Role" }
                cameras: { $ref: "#/components/schemas/GivenCameras" }
      responses:
        "201": *account
        default: { $ref: "#/components/responses/Problem" }
  /api/tokens/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    delete:
      summary: Revoke a token, and end its streams
      responses: *done
  /api/log:
    get:
      summary: List who enrolled, merged, exported or erased
      parameters: [$ref: "#/components/parameters/limit", { name: before, in: query, description: An entry's id., schema: { type: integer } }]
      responses:
        "200":
          description: The latest first
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [id, time, account, via, action, subjects]
                  properties:
                    id: { type: integer }
                    time: { type: string, format: date-time }
                    account: { type: string, description: "A user's or a named token's id, token for the server's own, or empty." }
                    account_name: { type: string }
                    via: { type: string, description: "app or API, command line, kiosk, CompreFace or Go package." }
                    action:
                      type: string
                      enum: [enrol, move_photo, merge, merge_strangers, undo, export, export_appearances, export_attendance, export_redaction, backup,
                        erase, withdraw, deactivate, erase_photos, erase_stranger, erase_sighting, erase_videos, reject, approve_attendance, reopen_attendance]
                    subjects: { type: array, description: The ids of what it was done to., items: { type: string } }
        default: { $ref: "#/components/responses/Problem" }

  /api/attendance:
    get:
      summary: Get shifts, who is in, and corrections
      parameters: [{ $ref: "#/components/parameters/from" }, { $ref: "#/components/parameters/to" }, { $ref: "#/components/parameters/member" }, { $ref: "#/components/parameters/group" }]
      responses:
        "200":
          description: Times are in the kiosk's zone
          content: { application/json: { schema: { $ref: "#/components/schemas/Attendance" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/attendance.csv:
    get:
      summary: Export the shifts for a spreadsheet
      parameters: [{ $ref: "#/components/parameters/from" }, { $ref: "#/components/parameters/to" }, { $ref: "#/components/parameters/member" }, { $ref: "#/components/parameters/group" }, { name: semicolons, in: query, schema: { type: boolean } }]
      responses:
        "200": { description: A row for each }
        default: { $ref: "#/components/responses/Problem" }
  /api/attendance.xlsx:
    get:
      summary: Export shifts, totals and corrections for Excel
      parameters: [{ $ref: "#/components/parameters/from" }, { $ref: "#/components/parameters/to" }, { $ref: "#/components/parameters/member" }, { $ref: "#/components/parameters/group" }]
      responses:
        "200": { description: A workbook }
        default: { $ref: "#/components/responses/Problem" }
  /api/attendance/grid:
    get:
      summary: Get the time worked by person and day, for at most 62 days
      parameters: [{ $ref: "#/components/parameters/from" }, { $ref: "#/components/parameters/to" }, { $ref: "#/components/parameters/member" }, { $ref: "#/components/parameters/group" }]
      responses:
        "200":
          description: "days with their approval, people with a cell for each day, seconds, attention and corrections"
          content: { application/json: { schema: { type: object, required: [days, people, seconds, attention, corrections] } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/attendance/roll-call:
    get:
      summary: List who is in, and who checked in within 24 hours and never out
      responses:
        "200":
          description: now and shifts
          content: { application/json: { schema: { $ref: "#/components/schemas/Attendance" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/attendance/approval:
    parameters: [{ $ref: "#/components/parameters/from" }, { $ref: "#/components/parameters/to" }]
    put:
      summary: Approve days that have ended, which locks everyone's records
      responses: *done
    delete:
      summary: Reopen days
      responses: *done
  /api/shifts:
    post:
      summary: Correct or add a person's shifts and strike out records, all or nothing
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                person: { type: string }
                reason: { type: string }
                void: { type: array, items: { type: string } }
                shifts:
                  type: array
                  items:
                    type: object
                    properties:
                      in: &shiftEnd
                        type: object
                        nullable: true
                        description: "A record to keep, a record and its new time, or a time for a new record."
                        properties: { record: { type: string }, time: { type: string }, twice: { type: string, enum: ["", first, second] } }
                      out: *shiftEnd
      responses: *done
  /api/records:
    post:
      summary: Add a record by hand
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                person: { type: string }
                reason: { type: string }
                kind: { $ref: "#/components/schemas/Kind" }
                time: { type: string, description: "RFC 3339, or like 2026-03-31T08:30 in the kiosk's zone." }
      responses:
        "201":
          description: Its id
          content: { application/json: { schema: { type: object, properties: { record: { type: string } } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/records/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    patch:
      summary: Correct a record, or strike it out as void
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: { type: string }
                kind: { $ref: "#/components/schemas/Kind" }
                time: { type: string, description: "RFC 3339, or like 2026-03-31T08:30 in the kiosk's zone." }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/members:
    get:
      summary: List everyone, as a kiosk knows them
      responses:
        "200":
          description: In order of name
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Member" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/members/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      summary: Get a member, by their person's id
      responses:
        "200":
          description: With has_pin and consents
          content: { application/json: { schema: { $ref: "#/components/schemas/Member" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      summary: Set an id, a group or a PIN; or deactivate, which erases the face
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                id: { type: string }
                group: { type: string }
                pin: { type: string }
                active: { type: boolean }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/members/{id}/consent:
    parameters: [{ $ref: "#/components/parameters/id" }]
    delete:
      summary: Withdraw consent, which erases the face and keeps the PIN
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/kiosk:
    get:
      summary: Get the kiosk's settings, whether it is on or not
      responses:
        "200":
          description: The settings
          content: { application/json: { schema: { $ref: "#/components/schemas/Kiosk" } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      summary: Change them, at once. What is left out stays, and null gives a setting its default
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/KioskSettings" } } }
      responses:
        "200":
          description: The settings as they now are
          content: { application/json: { schema: { $ref: "#/components/schemas/Kiosk" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/kiosk/logo:
    put:
      summary: Set the site's logo, from a PNG, JPEG, GIF or WebP file of at most 8 MB
      requestBody:
        content: { "image/*": { schema: { type: string, format: binary } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Remove it
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/roster/preview:
    post:
      summary: Say what a roster would change, and change nothing
      requestBody:
        content: { "text/csv": { schema: { type: string, format: binary } } }
      responses:
        "200":
          description: What each row would do
          content: { application/json: { schema: { $ref: "#/components/schemas/Roster" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/roster:
    post:
      summary: Import a roster's people, all or none, without their photos. It answers 409 unless that is just what was previewed
      parameters: [{ name: preview, in: query, required: true, schema: { type: string } }]
      requestBody:
        content: { "text/csv": { schema: { type: string, format: binary } } }
      responses:
        "200":
          description: What each row did
          content: { application/json: { schema: { $ref: "#/components/schemas/Roster" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/roster/photos/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      summary: Give a person their photo from a roster. Unlike /api/photos, it cannot renew a consent that was withdrawn
      parameters:
        - { name: ask, in: query, description: "Refuse several faces even if one stands out, and list them.", schema: { type: boolean } }
        - { name: face, in: query, description: "Which of several, from 1", schema: { type: integer } }
        - { name: force, in: query, schema: { type: boolean } }
      requestBody:
        content: { "image/*": { schema: { type: string, format: binary } } }
      responses:
        "200":
          description: The person
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/consent:
    get:
      summary: Get the consent text
      responses:
        "200":
          description: The text
          content: { application/json: { schema: { type: object, properties: { text: { type: string } } } } }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      summary: Change it, for consents from now on
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: { type: string }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/applications:
    get:
      summary: List the self-enrolments that wait
      responses:
        "200":
          description: Oldest first
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Application" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/applications/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    patch:
      summary: Change the name or the id that an applicant typed
      requestBody:
        content: { application/json: { schema: { type: object, properties: { name: { type: string }, id: { type: string } } } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Reject one, and erase its pictures
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /api/applications/{id}/portrait.jpg:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get:
      summary: Get an applicant's picture
      responses:
        "200": { description: A JPEG picture }
        default: { $ref: "#/components/responses/Problem" }
  /api/applications/{id}/approve:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      summary: Enrol an applicant
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                force: { type: boolean }
      responses:
        "200":
          description: Their person
          content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/tablets:
    get:
      summary: List the tablets
      responses:
        "200":
          description: Those paired or about to be
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Tablet" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Make a link by which a tablet pairs
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: string }
      responses:
        "201":
          description: Links, and QR codes of them as data URLs
          content: { application/json: { schema: { type: object, properties: { pair: { type: string }, pair_qr: { type: string }, certificate: { type: string }, certificate_qr: { type: string } } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/tablets/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    delete:
      summary: Revoke a tablet's token
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/pair:
    get:
      summary: Trade a pairing code for a tablet's cookie
      security: []
      parameters: [{ name: code, in: query, schema: { type: string } }]
      responses:
        "303": { description: The cookie is set }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/logo:
    get:
      summary: Get the site's logo, or 404 if there is none
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "200": { description: A PNG picture of at most 512 pixels a side }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/certificate.crt:
    get:
      summary: Get the authority behind the server's own certificate
      security: []
      responses:
        "200": { description: In DER form }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/:
    get:
      summary: Get the screen's page
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "200": { description: The page }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/setup:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    get:
      summary: Get the screen's words and settings
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "200":
          description: They hold while the screen's setup is their version
          content:
            application/json:
              schema:
                type: object
                properties:
                  words: { type: object, description: Those of the first language. }
                  languages: { type: array, items: { type: object, properties: { tag: { type: string }, name: { type: string }, words: { type: object } } } }
                  consent: { type: string }
                  self_enrol: { type: boolean }
                  own_camera: { type: boolean }
                  site_name: { type: string }
                  logo: { type: string, description: "Its version, or empty if there is none." }
                  silent: { type: boolean }
                  version: { type: string }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/screen:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    get:
      summary: Get what the screen shows now
      parameters: [{ name: after, in: query, description: Wait for up to a second while the screen has this version., schema: { type: string } }]
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "200":
          description: A key of the words, and any greeting
          content: { application/json: { schema: { $ref: "#/components/schemas/Screen" } } }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/frames:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Send a frame of the screen's own camera
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      requestBody: { content: { image/jpeg: {} } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/picture.mjpeg:
    get:
      summary: Watch the server's camera, with nothing drawn in
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "200": { description: An MJPEG stream }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/shown:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Say that an offer is on the screen, which makes its record
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      requestBody: { content: { application/json: { schema: { type: object, properties: { id: { type: string } } } } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/taps:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Open, keep or close a form
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      requestBody: { content: { application/json: { schema: { type: object, properties: { tap: { type: string, enum: [pin, erase, enrol, agree, cancel, touch] } } } } } }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/choice:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Change the record that is being greeted; void is "not me"
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                record: { type: string }
                kind: { $ref: "#/components/schemas/Kind" }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/pin:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Check in or out by id and PIN, or withdraw consent
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                id: { type: string }
                pin: { type: string }
                withdraw: { type: boolean }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/enrolment:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Begin a self-enrolment, with the text that was agreed to
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: string }
                id: { type: string }
                pin: { type: string }
                consent: { type: string }
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Cancel it
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "204": { description: Done }
        default: { $ref: "#/components/responses/Problem" }
  /kiosk/enrolment/looks:
    parameters: [{ $ref: "#/components/parameters/screen" }]
    post:
      summary: Take its next picture, if the face is fit; the last files it. For a named screen, the desk takes them
      security: [{ bearer: [] }, { cookie: [] }, { tablet: [] }]
      responses:
        "200":
          description: How many there are
          content: { application/json: { schema: { type: object, properties: { taken: { type: integer }, wanted: { type: integer } } } } }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    basic: { type: http, scheme: basic, description: "A token as the password, with any user." }
    cookie: { type: apiKey, in: cookie, name: facelive }
    tablet: { type: apiKey, in: cookie, name: facelive_kiosk }
  parameters:
    camera: { name: camera, in: path, required: true, schema: { type: string } }
    from: { name: from, in: query, description: "The first day, such as 2026-03-02 or today.", schema: { type: string } }
    member: { name: person, in: query, description: "Only this person, by either id or by name.", schema: { type: string } }
    group: { name: group, in: query, description: Only this group., schema: { type: string } }
    to: { name: to, in: query, description: The last day., schema: { type: string } }
    id: { name: id, in: path, required: true, schema: { type: string } }
    limit: { name: limit, in: query, schema: { type: integer, default: 50, maximum: 500 } }
    offset: { name: offset, in: query, schema: { type: integer, default: 0 } }
    existing: { name: existing, in: query, description: "Answer 404, and make no camera, if there is none of that name.", schema: { type: boolean } }
    plain: { name: plain, in: query, description: Leave out the boxes and names. Blur stays., schema: { type: boolean } }
    screen:
      name: screen
      in: query
      description: A name that a page gives itself. It then has its own desk, and must answer each offer at /kiosk/shown.
      schema: { type: string, pattern: "^[a-z0-9]{0,12}$" }
    session: { name: session, in: path, required: true, schema: { type: string } }
    track: { name: track, in: path, required: true, schema: { type: integer } }
    wait:
      name: wait
      in: query
      description: >-
        The most seconds to wait for the job that names or groups faces. If that has not ended, the reply shows
        how things stand, and has the job's kind in the header Facelive-Pending.
      schema: { type: integer, default: 60, maximum: 600 }
  responses:
    Decision: { description: The decision, content: { application/json: { schema: { $ref: "#/components/schemas/Decision" } } } }
    Camera: { description: The camera, content: { application/json: { schema: { $ref: "#/components/schemas/Camera" } } } }
    Person: { description: The person, content: { application/json: { schema: { $ref: "#/components/schemas/Person" } } } }
    Problem:
      description: A refusal or a failure. A browser that opens the address gets a page instead
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
              field: { type: string, description: The setting that is wrong. }
              say: { type: string, description: "At a kiosk, the key of the words for it." }
              can_force: { type: boolean, description: The request would pass with force. }
              seen_together: { type: boolean, description: "Two faces were in view at once, and it would pass with together." }
              faces: { type: array, description: Data URLs of the faces to choose between., items: { type: string } }
              doubt: { type: string, enum: [poor, unlike, twin], description: "Why a face needs force: twin means that it is very like somebody else." }
              face: { type: string, description: The data URL of that face. }
              beside: { type: string, description: "The id of whom it is unlike, or very like." }
  schemas:
    RedactionChoice:
      type: object
      description: With neither keep nor hide, every face is hidden.
      properties:
        keep: { type: array, description: The ids of the people whose faces stay., items: { type: string } }
        hide: { type: array, description: The ids of the only people to hide., items: { type: string } }
        style: { type: string, enum: [blur, mosaic, fill], default: blur }
        flips: { type: object, description: "Whether single tracks are hidden, by their keys.", additionalProperties: { type: boolean } }
        boxes:
          type: array
          maxItems: 500
          items:
            type: object
            required: [area, from, to]
            properties:
              area: { type: array, description: "Left, top, width and height, as shares of the picture.", items: { type: number } }
              from: { type: number, description: Seconds from the first frame. }
              to: { type: number }
    Redaction:
      type: object
      required: [state, choice, tracks, notes]
      properties:
        state:
          type: string
          enum: [new, analysing, outdated, ready, rendering, rendered]
          description: Outdated means that the photos of a chosen person have changed since the faces were found.
        choice: { $ref: "#/components/schemas/RedactionChoice" }
        chosen: { type: boolean, description: A choice has been put. }
        progress: { type: number, description: "Of the job, from 0 to 1." }
        failure: { type: string, description: Why the last job failed. }
        photo: { type: boolean }
        last: { type: number, description: The time of the last frame. }
        interval: { type: number, description: The usual time between frames. }
        file: { type: string, description: The rendered file's name. }
        bytes: { type: integer }
        notes: { type: array, items: { type: string } }
        tracks:
          type: array
          items:
            type: object
            required: [track, key, start, end, status, hidden, flipped, doubts]
            properties:
              track: { type: integer }
              key: { type: string }
              start: { type: number }
              end: { type: number }
              middle: { type: number, description: A time at which the face is seen. }
              box: { type: array, description: "Where it is then, in shares of the picture.", items: { type: number } }
              status: { type: string, enum: [known, unknown, undecided] }
              name: { type: string, nullable: true }
              person: { type: string, nullable: true }
              hidden: { type: boolean }
              flipped: { type: boolean }
              doubts: { type: array, items: { type: string } }
    Role: { type: string, enum: [administrator, viewer, admin], description: admin is taken for administrator. }
    Password: { type: string, minLength: 8, maxLength: 200 }
    GivenCameras:
      type: array
      nullable: true
      description: The cameras that a viewer may see, or null for all. A request may give names or ids, and a reply has ids.
      items: { type: string }
    Account:
      type: object
      required: [id, name, role, cameras, created]
      properties:
        id: { type: string }
        name: { type: string }
        role: { $ref: "#/components/schemas/Role" }
        cameras: { $ref: "#/components/schemas/GivenCameras" }
        created: { type: string, format: date-time }
        token: { type: string, description: Only when it is made. }
    Status: { type: string, enum: [known, unknown, undecided] }
    Review: { type: string, enum: [correct, someone_else, not_this_person, not_a_person] }
    Flaw: { type: string, description: "Why a face is undecided: too small, too dark, turned away, or blurred or partly hidden." }
    Subject:
      type: object
      properties:
        person: { type: string, description: A person's id. }
        name: { type: string, description: "Or else a name, which makes a person if nobody has it." }
        new: { type: boolean, description: Make a person even if somebody has that name. }
        force: { type: boolean, description: Accept a face that was refused with can_force. }
        together: { type: boolean, description: "Accept one that was refused with seen_together, as in a mirror." }
    Person:
      type: object
      required: [id, name, photos]
      properties:
        id: { type: string }
        name: { type: string }
        photos: { type: integer }
        tag: { type: string, description: "The start of their id, if somebody else has the same name." }
        photo_ids: { type: array, items: { type: string } }
        portrait: { type: string, description: One of photo_ids. }
        origins: { type: object, description: "By a photo's id, where it was taken from.", additionalProperties: { $ref: "#/components/schemas/Appearance" } }
    Camera:
      type: object
      required: [name, kind, state, paused, removable, width, height, fps, face_size, looks_per_second, delay_ms, overloaded, viewers, faces]
      properties:
        id: { type: string }
        name: { type: string }
        role: { type: string, enum: [watch, kiosk] }
        strictness: { type: string, enum: [low, normal, high] }
        blur: { type: string, enum: [none, strangers, all] }
        kind: { type: string, enum: [webcam, network, file, sender] }
        origin: { $ref: "#/components/schemas/Origin" }
        clips: { type: boolean }
        dozing: { type: boolean, description: "Nothing is happening, so its main stream is not decoded." }
        clips_problem: { type: string, description: Why none are stored just now. }
        state: { type: string, enum: [connecting, online, offline, paused, finished] }
        reason: { type: string, description: Why it is offline. }
        paused: { type: boolean }
        removable: { type: boolean }
        rotate: { type: integer, enum: [0, 90, 180, 270], description: "Degrees by which the picture is turned clockwise, whether set or noticed. Sizes and boxes are of the turned picture." }
        width: { type: integer }
        height: { type: integer }
        fps: { type: integer, description: "Frames decoded. While nobody watches, some may be left out." }
        face_size: { type: integer, description: "The median width of recent faces in pixels, or 0 before the first." }
        looks_per_second: { type: number, description: "Frames analysed, over the last 5 s. About 10 when it keeps up." }
        delay_ms: { type: integer, description: From a frame's arrival to the end of its analysis. }
        overloaded: { type: boolean, description: "The machine cannot keep up, so fewer frames are analysed." }
        viewers: { type: integer }
        faces:
          type: array
          items:
            type: object
            required: [track, box, status]
            properties:
              track: { type: integer }
              box: { type: array, description: "Left, top, width and height, in the camera's pixels.", items: { type: integer } }
              status: { $ref: "#/components/schemas/Status" }
              name: { type: string }
              person: { type: string }
              flaw: { $ref: "#/components/schemas/Flaw" }
    Origin: { type: string, enum: [app, file, command_line, guest], description: Where a camera was set up. A guest came with its sender. }
    Areas:
      type: array
      nullable: true
      description: >-
        Polygons, each a list of corners as [x, y] in fractions of the turned picture. A request may also give a
        rectangle as [left, top, width, height], and one area in place of a list.
      items: {}
    CameraSettings:
      type: object
      properties:
        name: { type: string }
        source: { type: string, description: "An address, a webcam or whip. In a reply, *** hides what may be a password, and may be sent back as it is." }
        username: { type: string }
        password: { type: string, writeOnly: true }
        has_password: { type: boolean, readOnly: true }
        origin: { $ref: "#/components/schemas/Origin" }
        paused: { type: boolean }
        rotate: { type: integer, nullable: true, enum: [0, 90, 180, 270, null], description: "Degrees clockwise. With null, a turn is noticed by the faces." }
        min_face: { type: integer }
        clips: { type: boolean, description: "Absent or null for the server's." }
        clip_sound: { type: boolean, description: "Absent or null for the server's." }
        substream: { type: string, description: "The same camera's small stream, which is watched while nothing happens." }
        watch: { $ref: "#/components/schemas/Areas" }
        ignore: { $ref: "#/components/schemas/Areas" }
        role: { type: string, enum: [watch, kiosk] }
        strictness: { type: string, enum: [low, normal, high], description: "Absent or null for the server's." }
        blur: { type: string, enum: [none, strangers, all], description: "Absent or null for the server's." }
    Broker:
      type: object
      properties:
        broker: { type: string, description: Empty for none. }
        username: { type: string }
        password: { type: string, writeOnly: true }
        has_password: { type: boolean, readOnly: true }
        topic: { type: string }
        discovery_prefix: { type: string }
        pictures: &pictures { type: boolean, description: "Add a link to each visit's picture, under base_url." }
    Webhook:
      type: object
      properties:
        id: { type: string, readOnly: true }
        url: { type: string, description: "In a reply, *** hides what may be a password." }
        secret: { type: string }
        events: &names { type: array, nullable: true, items: { type: string } }
        people: *names
        cameras: *names
        cooldown_seconds: { type: integer }
        pictures: *pictures
        fixed: { type: boolean, readOnly: true, description: It is from the settings file. }
    Destination:
      type: object
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        service: { type: string, enum: [ntfy, telegram, pushover, email] }
        server: { type: string, description: Empty for the service's public one. }
        topic: { type: string }
        token: { type: string, writeOnly: true }
        chat: { type: string }
        user_key: { type: string, writeOnly: true }
        security: { type: string, enum: [starttls, tls, none] }
        username: { type: string }
        password: { type: string, writeOnly: true }
        from: { type: string }
        to: *names
        secrets: { type: array, readOnly: true, description: The keys of those that are saved., items: { type: string } }
        waiting: { type: integer, readOnly: true, description: Its alerts in the outbox. }
        last_failure:
          type: object
          nullable: true
          readOnly: true
          properties:
            time: { type: string, format: date-time }
            reason: { type: string }
            mended: { type: boolean, description: Something has been delivered since. }
        fixed: { type: boolean, readOnly: true, description: It is from the settings file. }
    Rule:
      type: object
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        who: { type: array, nullable: true, items: { type: string, enum: [known, stranger, seen_before] } }
        people: { type: array, nullable: true, description: Ids. A request may give names., items: { type: string } }
        missing: { type: integer, readOnly: true, description: How many more of its people are not enrolled. }
        cameras: *names
        days: { type: array, nullable: true, items: { type: string, example: Mon } }
        hours: { type: array, nullable: true, items: { type: string, example: "22:00-06:00" } }
        timezone: { type: string, description: Empty for the server's. }
        cooldown_minutes: { type: integer }
        to: { type: array, nullable: true, description: Destinations' names., items: { type: string } }
        fixed: { type: boolean, readOnly: true, description: It is from the settings file. }
    Settings:
      type: object
      properties:
        strictness: { type: string, enum: [low, normal, high] }
        keep: { type: object, properties: { days: { type: integer }, stranger_days: { type: integer }, clip_gigabytes: { type: number } } }
        clip_bytes: { type: integer, readOnly: true, description: What clips take now. }
        base_url: { type: string, description: "The app's address in links, or empty." }
        mqtt: { $ref: "#/components/schemas/Broker" }
        webhooks: { type: array, readOnly: true, items: { $ref: "#/components/schemas/Webhook" } }
        fixed: { type: array, readOnly: true, description: "What a file or a flag gives, such as keep.days or mqtt.", items: { type: string } }
    Match:
      type: object
      nullable: true
      properties:
        person: { type: string }
        name: { type: string }
        votes: { type: integer, description: Samples that this person's ADNT model reconstructs best. }
        error: { type: number, description: That model's mean reconstruction error. }
        similarity: { type: number, description: "Of the two subspaces under the PML metric, from 0 to 1." }
        second: { type: number, description: "The cosine by the second network, if that was asked." }
    Verdict:
      type: object
      required: [visit, camera, status, name, person, confidence, evidence]
      properties:
        visit: { type: string, description: Shared by tracks of one face that follow within 30 s. }
        camera: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        name: { type: string, nullable: true }
        person: { type: string, nullable: true }
        confidence: { type: number, description: The probability that the best match is right. }
        flaw: { $ref: "#/components/schemas/Flaw" }
        picture: { type: boolean, description: "Present, and true, if the face never changes, like a photo on the wall." }
        evidence:
          type: object
          properties:
            samples: { type: integer }
            best: { $ref: "#/components/schemas/Match" }
            runner_up: { $ref: "#/components/schemas/Match" }
    Sighting:
      allOf:
        - $ref: "#/components/schemas/Verdict"
        - type: object
          required: [id, start, end, has_crop]
          properties:
            id: { type: string }
            track: { type: integer }
            start: { type: string, format: date-time }
            end: { type: string, format: date-time }
            video: { type: string, description: "For one in a file, whose camera is empty." }
            review: { $ref: "#/components/schemas/Review" }
            has_crop: { type: boolean }
            has_clip: { type: boolean }
            cursor: { type: string, description: "Its place in the list, for before and after. It stays good when the sighting has gone." }
            ongoing: { type: boolean, description: Its face is still in view. }
    Tally:
      description: A sighting counts under its status in each slot that it touches, and under began in the first of those.
      type: object
      required: [camera, known, unknown, undecided, began]
      properties:
        camera: { type: string }
        known: { type: array, items: { type: integer } }
        unknown: { type: array, items: { type: integer } }
        undecided: { type: array, items: { type: integer } }
        began: { type: array, items: { type: integer } }
    Event:
      description: It also has the other fields of a line of `facelive process --json`, but for boxes.
      allOf:
        - $ref: "#/components/schemas/Verdict"
        - type: object
          required: [event, track, from, to]
          properties:
            event: { type: string, enum: [started, changed, ended, arrived, departed] }
            track: { type: integer }
            from: { type: string, format: date-time }
            to: { type: string, format: date-time }
    Stranger:
      type: object
      required: [id, count, seconds, tracks]
      properties:
        id: { type: integer }
        count: { type: integer }
        seconds: { type: number }
        tracks:
          type: array
          items:
            type: object
            required: [id, video, source, track, start, end]
            properties:
              id: { type: string }
              video: { type: string, nullable: true, description: "Null for a sighting, whose source is a camera and whose times are Unix seconds." }
              source: { type: string }
              track: { type: integer }
              start: { type: number }
              end: { type: number }
    Appearance:
      type: object
      required: [id, video, source, track, start, end, name, person, confidence, recorded]
      properties:
        id: { type: string }
        video: { type: string, description: Empty on a camera. }
        camera: { type: string }
        source: { type: string, description: "The file, or the camera." }
        track: { type: integer }
        decided: { type: boolean, description: A user gave it its name. }
        picture: { type: boolean, description: "The face never changed, like a photo on the wall." }
        start: { type: number, description: "Seconds from the first frame, or on a camera Unix seconds." }
        end: { type: number }
        name: { type: string, nullable: true }
        person: { type: string, nullable: true }
        confidence: { type: number }
        stranger: { type: integer }
        recorded: { type: string, format: date-time }
    Decision:
      type: object
      required: [id, kind, person, name, other, stranger, faces, photos_added, photos_removed, made, author, stands, sighting, photo]
      properties:
        id: { type: integer }
        kind:
          type: string
          enum: [is, confirm, not, not_a_person, move_photo, merge, same, differ, apart]
          description: merge and apart are of two people, and same of two strangers. differ takes a face from a stranger, or tells two apart.
        person: { type: string, nullable: true }
        name: { type: string, nullable: true }
        other: { type: string, nullable: true, description: "The name of whoever was merged or told apart, or whom the face had been taken for." }
        stranger: { type: integer, nullable: true, description: The one that the face was put with. }
        other_stranger: { type: integer, description: The one that they were told apart from. }
        faces: { type: integer, description: The sightings that it is about. }
        photos_added: { type: integer }
        photos_removed: { type: integer, description: "Photos of the face that somebody lost by it, and that an undo gives back." }
        made: { type: string, format: date-time }
        author: { type: string }
        stands: { type: boolean, description: False once later decisions have overruled it. }
        sighting: { type: string, nullable: true }
        photo: { type: string, nullable: true }
    Erasure:
      type: object
      required: [photos, sightings, tracks, unnamed, decisions, records, doubtful, warnings]
      properties:
        photos: { type: integer }
        sightings: { type: integer, description: On cameras. }
        tracks: { type: integer, description: In files. }
        clips: { type: integer, description: "Those that may show them, other people's too." }
        unnamed: { type: integer, description: Those of both that do not show the name. }
        decisions: { type: integer }
        records: { type: integer, description: Of attendance. }
        doubtful:
          type: array
          description: Faces that may show them, and stay. Each confidence is that of being them.
          items: { $ref: "#/components/schemas/Appearance" }
        warnings: { type: array, items: { type: string } }
    Job:
      type: object
      required: [kind, state, step, done, total]
      properties:
        kind: { type: string, enum: [training, naming, grouping, tracing, indexing, redacting] }
        state: { type: string, enum: [idle, running, cancelled, failed] }
        step: { type: string }
        done: { type: integer }
        total: { type: integer, description: 0 while it is not known. }
        reason: { type: string, description: Why it failed. }
    Video:
      type: object
      required: [id, source, pack, photo, length, recorded, tracks]
      properties:
        id: { type: string }
        source: { type: string }
        pack: { type: string }
        photo: { type: boolean }
        length: { type: number }
        recorded: { type: string, format: date-time }
        tracks: { type: integer }
        rotate: { type: integer, description: "Degrees clockwise that set it upright, after any turn that the file asks for itself." }
        traced: { type: boolean, description: Its boxes and its thumbnail have been made. }
        thumbnail: { type: boolean, description: "In a list, whether thumbnail.jpg may be asked for." }
        people: { type: integer, description: "In a list, how many people and strangers are in it." }
        faces:
          type: array
          description: In a list, the first six of those, each with their clearest track.
          items:
            type: object
            required: [track, person, name, stranger]
            properties:
              track: { type: string }
              person: { type: string, nullable: true }
              name: { type: string, nullable: true }
              stranger: { type: integer, nullable: true }
        appearances: { type: array, items: { $ref: "#/components/schemas/Appearance" } }
    Folder:
      type: object
      required: [path, given, files, tracks, waiting, copying, missing, forgotten, failed, failures]
      properties:
        path: { type: string }
        given: { type: boolean, description: "The settings or a flag name it, so it cannot be removed here." }
        files: { type: integer, description: Those that are indexed. }
        tracks: { type: integer }
        waiting: { type: integer, description: Files that are yet to be read. }
        copying: { type: integer, description: Files that were changing at the last look. }
        missing: { type: integer, description: Indexed files that are no longer there. }
        forgotten: { type: integer, description: Files that are passed over since `index --forget`. }
        failed: { type: integer }
        failures:
          type: array
          description: The first 100 that could not be read.
          items: { type: object, required: [path, reason], properties: { path: { type: string }, reason: { type: string } } }
        problem: { type: string, description: Why the folder itself cannot be looked at. }
    Kind: { type: string, enum: [in, out, void] }
    Record:
      type: object
      nullable: true
      properties:
        record: { type: string }
        person: { type: string }
        name: { type: string }
        id: { type: string }
        group: { type: string }
        time: { type: string }
        kind: { $ref: "#/components/schemas/Kind" }
        via: { type: string, enum: [face, pin, administrator] }
        corrected: { type: boolean }
    Shift:
      type: object
      properties:
        day: { type: string }
        person: { type: string }
        name: { type: string }
        id: { type: string }
        group: { type: string }
        in: { $ref: "#/components/schemas/Record" }
        out: { $ref: "#/components/schemas/Record" }
        hours: { type: number, nullable: true, description: Rounded. Add up seconds instead. }
        seconds: { type: number }
        break_seconds: { type: number, description: The break before it. }
        flag: { type: string, enum: ["", still in, no check-out, no check-in, very long] }
    Correction:
      type: object
      properties:
        record: { type: string }
        name: { type: string }
        made: { type: string }
        reason: { type: string }
        person: { type: string }
        author: { type: string }
        old_time: { type: string }
        new_time: { type: string }
        old_kind: { $ref: "#/components/schemas/Kind" }
        new_kind: { $ref: "#/components/schemas/Kind" }
    Attendance:
      type: object
      properties:
        now: { type: string }
        shifts: { type: array, items: { $ref: "#/components/schemas/Shift" } }
        present: { type: array, items: { $ref: "#/components/schemas/Shift" } }
        corrections: { type: array, items: { $ref: "#/components/schemas/Correction" } }
    Consent:
      type: object
      properties:
        given: { type: string }
        text: { type: string }
        source: { type: string, enum: [self, roster, administrator] }
        withdrawn: { type: string, nullable: true }
    Member:
      type: object
      properties:
        person: { type: string }
        name: { type: string }
        id: { type: string }
        group: { type: string }
        active: { type: boolean }
        withdrawn: { type: boolean }
        has_pin: { type: boolean }
        consents: { type: array, items: { $ref: "#/components/schemas/Consent" } }
    KioskSettings:
      type: object
      properties:
        enabled: { type: boolean }
        site_name: { type: string }
        languages: { type: array, items: { type: string }, description: The screen starts in the first }
        sound: { type: boolean }
        strictness: { type: string, enum: [low, normal, high] }
        liveness: { type: string, enum: [none, turn] }
        self_enrol: { type: boolean }
        cooldown_seconds: { type: number, description: Whole unless a flag gives it }
        timezone: { type: string, description: Empty for the server's }
    Kiosk:
      allOf:
        - $ref: "#/components/schemas/KioskSettings"
        - type: object
          properties:
            running: { type: boolean, description: A camera with the role kiosk turns it on too }
            camera: { type: string, description: That camera }
            camera_strictness: { type: string, description: That camera's own }
            logo: { type: string, description: "Its version, or empty if there is none" }
            known_languages:
              type: array
              items: { type: object, properties: { tag: { type: string }, name: { type: string }, machine_translated: { type: boolean } } }
            own_words: { type: boolean, description: A file gives the screen's wording }
            server_timezone: { type: string }
            can_pair: { type: boolean }
            fixed: { type: array, items: { type: string }, description: The keys that a file or a flag gives }
    Roster:
      type: object
      properties:
        preview: { type: string, description: What the import must be given }
        unused: { type: array, items: { type: string }, description: Headings }
        rows:
          type: array
          items:
            type: object
            properties:
              row: { type: integer }
              result: { type: string, enum: [added, updated, unchanged] }
              person: { type: string, description: Left out until they are added }
              name: { type: string }
              id: { type: string }
              group: { type: string }
              was: { type: object, properties: { name: { type: string }, id: { type: string }, group: { type: string } } }
              new_pin: { type: boolean }
              photo: { type: string, description: "The cell, which the server never opens" }
              no_face: { type: string, description: Why a roster cannot give them one }
    Application:
      type: object
      properties:
        clash: { type: string, description: "Who else has its id, or asks for it" }
        application: { type: string }
        name: { type: string }
        id: { type: string }
        created: { type: string }
        consent: { type: string }
        person: { type: string, nullable: true }
    Tablet:
      type: object
      properties:
        id: { type: string }
        name: { type: string }
        created: { type: string }
        paired: { type: boolean }
        online: { type: boolean, description: Its screen has asked within 10 s }
        last_seen: { type: string, description: Left out if that was before the server started }
    Screen:
      type: object
      properties:
        say: { type: string }
        state: { type: string, enum: [waiting, offering, greeting, pin, erase, consent, details, enrolling, telling] }
        offer: { $ref: "#/components/schemas/Greeting" }
        greeting: { $ref: "#/components/schemas/Greeting" }
        left_ms: { type: integer, description: How long the greeting has. }
        progress:
          type: object
          nullable: true
          properties: { name: { type: string }, taken: { type: integer }, wanted: { type: integer }, hint: { type: string } }
        blind: { type: boolean, description: The camera has stopped or frozen. }
        near: { type: boolean, description: A face is at the desk. }
        nobody_enrolled: { type: boolean }
        now: { type: string, description: In the kiosk's zone. }
        version: { type: string }
        setup: { type: string, description: The version of /kiosk/setup. }
    Greeting:
      type: object
      nullable: true
      properties:
        id: { type: string }
        record: { type: string, description: Empty in an offer. }
        name: { type: string }
        kind: { type: string }
        time: { type: string }
        minutes_today: { type: integer }
