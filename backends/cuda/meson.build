engine_sources += files('context.c', 'cuda.c', 'driver.c', 'emit.c', 'launch.c', 'ptx.c')
engine_sources += files('foreign.c', 'nvrtc.c', 'program.c', 'ptx_entry.c')
engine_sources += files('context.c', 'cuda.c', 'driver.c', 'emit.c', 'launch.c', 'ptx.c', 'unroll.c')
