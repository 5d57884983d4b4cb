engine_sources += files(
  'account.c',
  'buffer.c',
  'diag.c',
  'diag_render.c',
  'machine.c',
  'map.c',
  'memory.c',
  'pretty.c',
  'progress.c',
  'source.c',
  'suggestion.c',
)
