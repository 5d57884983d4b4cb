library_sources = files(
  'arrays.c',
  'calls.c',
  'handles.c',
  'isarek.c',
  'launches.c',
  'sink.c',
  'turn.c',
  'values_in.c',
  'values_out.c',
)
library_deps = [engine]
library_link_args = ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map']
if get_option('portable')
  # The command is in the library too, where portable/launcher.c finds it.
  library_sources += command_sources
  library_deps += command_deps
  library_link_args += ['-Wl,--defsym=isarek_main=main', '-Wl,--gc-sections']
endif
libisarek = shared_library(
  'isarek',
  library_sources,
  dependencies: library_deps,
  link_args: library_link_args,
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
