engine_sources += files(
  'axes.c',
  'bin_edges.c',
  'colour_map.c',
  'element_text.c',
  'elements_table.c',
  'escape.c',
  'histogram.c',
  'plot.c',
  'profile_table.c',
  'range.c',
  'table.c',
)
engine_deps += cc.find_library('unistring', has_headers: ['unistr.h', 'uniwidth.h'])
