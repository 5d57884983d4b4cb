engine_sources += files('device.c', 'execute.c', 'foreign.c', 'kernel.c', 'vector.c', 'views.c')
engine_sources += embed.process('vector.ml')
