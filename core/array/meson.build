engine_sources += files('kind.c', 'shape.c', 'strided.c', 'view.c')
