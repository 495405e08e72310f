blueprint:
  name: facelive phone alert
  description: Tells a phone who has come to a camera, with the face from that visit.
  domain: automation
  homeassistant:
    min_version: 2024.11.0
  input:
    visit:
      name: Camera
      description: The Visit event of a facelive camera.
      selector:
        entity:
          filter: { integration: mqtt, domain: event }
    phone:
      name: Phone
      selector:
        device:
          filter: { integration: mobile_app }
    arrivals:
      name: Tell of
      default: [person_arrived, stranger_arrived]
      selector:
        select:
          multiple: true
          options:
            - { label: Anybody known, value: person_arrived }
            - { label: Strangers, value: stranger_arrived }

mode: parallel
max: 30

triggers:
  # An entity that comes back shows its last event again.
  - trigger: state
    entity_id: !input visit
    not_from: unavailable
    not_to: [unavailable, unknown]

variables:
  arrivals: !input arrivals

conditions:
  - condition: template
    value_template: "{{ trigger.from_state is not none and trigger.to_state is not none and trigger.to_state.attributes.get('event_type') in arrivals }}"

actions:
  - variables:
      # Not "Latest face", which the next arrival may replace before the phone fetches it.
      picture: >-
        {% set visit = trigger.to_state.attributes %}
        {% set faces = device_entities(device_id(trigger.entity_id))
          | select('match', 'image[.].*recent_face_' ~ visit.get('face', 0) ~ '(_[0-9]+)?$') | list %}
        {{ '/api/image_proxy/' ~ faces[0] if faces else visit.get('picture', '') }}
  - domain: mobile_app
    type: notify
    device_id: !input phone
    message: "{{ trigger.to_state.attributes.get('name') or 'A stranger' }} at {{ trigger.to_state.attributes.camera }}"
    data:
      image: "{{ picture }}"
      tag: "facelive-{{ trigger.to_state.attributes.visit }}"
