engine_sources += files('draw.c', 'html.c', 'layout.c', 'text.c')
