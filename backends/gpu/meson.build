engine_sources += files('blanks.c', 'library.c', 'limits.c', 'presence.c', 'queue.c')
