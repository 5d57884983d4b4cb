engine_sources += files('device.c', 'execute.c', 'foreign.c', 'kernel.c', 'vector.c')
engine_sources += embed.process('vector.ml')
