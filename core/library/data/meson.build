engine_sources += files(
  'animation.c',
  'charts.c',
  'csv.c',
  'interact.c',
  'npy.c',
  'painter.c',
  'pairing.c',
  'picture_size.c',
  'pictures.c',
  'png.c',
  'show.c',
)
