# isarek with stand-ins for devices in place of its GPU back ends: see stand_in.h.
executable(
  'isarek',
  'metal.c',
  'offline.c',
  'radv.c',
  'stand_in.c',
  'threadgroup.c',
  repl_sources,
  jupyter_sources,
  dependencies: [engine, repl_deps, jupyter_deps],
  c_args: '-DMETAL_COMPILER="@0@"'.format(meson.current_source_dir() / 'metal/compile.sh'),
  override_options: ['optimization=0'],
  build_by_default: false,
)
