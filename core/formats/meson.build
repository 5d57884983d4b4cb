engine_sources += files(
  'csv_cells.c',
  'csv_header.c',
  'csv_layout.c',
  'csv_names.c',
  'csv_number.c',
  'csv_read.c',
  'csv_rows.c',
  'csv_skim.c',
  'csv_survey.c',
  'csv_text.c',
  'csv_value.c',
  'csv_write.c',
  'elements.c',
  'file.c',
  'gif.c',
  'npy_header.c',
  'npy.c',
  'palette.c',
  'png.c',
)
engine_deps += [dependency('libpng'), cc.find_library('csv', has_headers: ['csv.h'])]
engine_deps += cc.find_library('gif', has_headers: ['gif_lib.h'])
