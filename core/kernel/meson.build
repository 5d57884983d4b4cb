subdir('ir')
engine_sources += files(
  'check/ktype.c',
  'intrinsic.c',
)
