engine_sources += files('context.c', 'cuda.c', 'driver.c', 'emit.c', 'launch.c', 'ptx.c')
