engine_sources += files('assist.c', 'directives.c', 'evaluate.c', 'file_names.c', 'loader.c', 'session.c')
