repl_sources = files(
  'console.c',
  'devices.c',
  'editor.c',
  'history_file.c',
  'interactive.c',
  'main.c',
  'notebook.c',
  'options.c',
  'pictures.c',
  'piped.c',
  'process.c',
  'run.c',
)
repl_deps = [dependency('jansson'), dependency('libedit')]
