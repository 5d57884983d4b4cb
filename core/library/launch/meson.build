engine_sources += files(
  'device.c',
  'element.c',
  'execute.c',
  'foreign.c',
  'kernel.c',
  'vector.c',
  'vector_handle.c',
)
engine_sources += embed.process('vector.ml')
