engine_sources += files(
  'axes.c',
  'bars.c',
  'bin_edges.c',
  'channels.c',
  'colour_map.c',
  'element_text.c',
  'elements_table.c',
  'escape.c',
  'histogram.c',
  'image.c',
  'plot.c',
  'profile_table.c',
  'range.c',
  'roofline.c',
  'table.c',
  'ticks.c',
)
engine_deps += [cc.find_library('unistring', has_headers: ['unistr.h', 'uniwidth.h']), dependency('libsodium')]
subdir('trace')
