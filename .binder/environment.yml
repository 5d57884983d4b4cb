channels:
  - conda-forge
dependencies:
  - jupyterlab
  - meson
  - ninja
  - pkg-config
  - llvmdev>=19
  - jansson
  - libedit
  - libpng
  - libsodium
  - libunistring
  - libuuid
  - zeromq
  - zlib
