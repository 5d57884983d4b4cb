engine_sources += files('assist.c', 'directives.c', 'evaluate.c', 'loader.c', 'session.c')
