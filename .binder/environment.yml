channels:
  - conda-forge
dependencies:
  - jupyterlab
  - jupyterlab_widgets
  - meson
  - ninja
  - pkg-config
  - llvmdev>=19
  - giflib
  - jansson
  - libedit
  - libjpeg-turbo
  - libpng
  - libsodium
  - libunistring
  - libuuid
  - libzip
  - zeromq
  - zlib
