engine_sources += files('csv.c', 'npy.c', 'pairing.c', 'picture_size.c', 'pictures.c', 'png.c', 'show.c')
