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
  - libpng
  - libsodium
  - libunistring
  - libuuid
  - zeromq
  - zlib
