engine_sources += files('build.c', 'finish.c', 'ir.c', 'print.c', 'prune.c', 'rewrite.c', 'validate.c', 'variance.c')
