engine_sources += files('progress.c')
