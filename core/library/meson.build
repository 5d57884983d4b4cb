engine_sources += files('library.c')
subdir('stdlib')
subdir('launch')
