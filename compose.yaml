name: facelive

services:
  facelive:
    build: .
    restart: unless-stopped
    # Add cameras here, as in door=rtsp://192.0.2.10/stream, or mount a file and give --config.
    command: [run, --listen, ":8420", --tls]
    # WebRTC offers viewers the addresses that it sees, so it needs the host's.
    network_mode: host
    volumes:
      - data:/data
    # For a webcam:
    # devices: [/dev/video0]
    # group_add: [video]

volumes:
  data:
