engine_sources += files(
  'argument_use.c',
  'assist.c',
  'directives.c',
  'evaluate.c',
  'file_names.c',
  'loaded_files.c',
  'loader.c',
  'search.c',
  'session.c',
  'source_files.c',
)
