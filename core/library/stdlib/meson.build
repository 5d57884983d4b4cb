engine_sources += files('operators.c')
