name: facelive

services:
  facelive:
    build: .
    restart: unless-stopped
    # Add cameras in the web app; or here, as in door=rtsp://192.0.2.10/stream, or mount a file and give --config.
    command: [run, --listen, ":8420", --tls]
    # WebRTC offers viewers the addresses that it sees, so it needs the host's.
    network_mode: host
    volumes:
      - data:/data
    # For a webcam. The group that owns it has another number on each host, so start with:
    #   VIDEO_GID=$(stat -c %g /dev/video0) docker compose up
    # devices: [/dev/video0]
    # group_add: ["${VIDEO_GID:?set it to the group that owns the webcam}"]

volumes:
  data:
