repl_sources = files('console.c', 'devices.c', 'main.c', 'options.c', 'pictures.c', 'piped.c', 'run.c')
repl_deps = [dependency('jansson'), dependency('libsodium')]
