engine_sources += files('limits.c', 'queue.c')
