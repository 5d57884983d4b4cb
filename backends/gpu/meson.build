engine_sources += files('blanks.c', 'limits.c', 'presence.c', 'queue.c')
