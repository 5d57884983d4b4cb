engine_sources += files('queue.c')
