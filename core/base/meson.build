engine_sources += files(
  'buffer.c',
  'diag.c',
  'diag_render.c',
  'map.c',
  'memory.c',
  'pretty.c',
  'progress.c',
  'source.c',
  'suggestion.c',
)
