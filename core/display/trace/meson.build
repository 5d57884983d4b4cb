engine_sources += files('draw.c', 'html.c', 'layout.c', 'text.c')
engine_sources += embed.process('style.css')
