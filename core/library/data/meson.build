engine_sources += files('arguments.c', 'csv.c', 'npy.c', 'pictures.c', 'png.c', 'show.c')
