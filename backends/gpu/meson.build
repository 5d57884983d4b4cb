engine_sources += files('limits.c', 'presence.c', 'queue.c')
