engine_sources += files('check.c', 'costs.c', 'watched.c')
engine_sources += embed.process('costs.ml')
