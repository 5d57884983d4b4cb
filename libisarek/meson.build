libisarek = shared_library(
  'isarek',
  'arrays.c',
  'calls.c',
  'handles.c',
  'isarek.c',
  'sink.c',
  'turn.c',
  'values_in.c',
  'values_out.c',
  dependencies: engine,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  soversion: 1,
  install: true,
)
if not get_option('wheel')
  install_headers('isarek.h')
  import('pkgconfig').generate(
    name: 'isarek',
    description: 'GPU-style kernels in OCaml, compiled for CPU SIMD, CUDA, OpenCL and Vulkan',
    libraries: ['-L${libdir}', '-lisarek'],
  )
endif
