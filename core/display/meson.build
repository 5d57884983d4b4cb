engine_sources += files(
  'axes.c',
  'colour_map.c',
  'element_text.c',
  'elements_table.c',
  'escape.c',
  'histogram.c',
  'plot.c',
  'range.c',
  'table.c',
)
engine_sources += files('profile_table.c')
