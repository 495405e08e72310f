# The native libraries and tools that `make` installs into .env/.
# OpenCV and FFmpeg are pinned together: 4.11 mishandles rotation, 4.12 with
# FFmpeg 8 crashes on MPEG-1/2, and 4.13 gives black frames for interlaced video.
name: facelive
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libopencv=4.12.*=headless*
  - ffmpeg=7.1.*
  - libheif
  - pkg-config
  - nodejs
  - golangci-lint=2.*
