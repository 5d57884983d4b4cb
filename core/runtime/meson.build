engine_sources += files(
  'devices.c',
  'fault.c',
  'geometry.c',
  'launch.c',
  'print_log.c',
  'profile.c',
  'programs.c',
  'proofs.c',
  'residence.c',
  'runtime.c',
  'short_grid.c',
  'vector.c',
)
