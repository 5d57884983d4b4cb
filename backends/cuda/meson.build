engine_sources += files(
  'context.c',
  'cuda.c',
  'driver.c',
  'emit.c',
  'foreign.c',
  'launch.c',
  'nvrtc.c',
  'program.c',
  'ptx.c',
  'ptx_entry.c',
  'unroll.c',
)
