engine_sources += files(
  'access.c',
  'execute.c',
  'interpreter.c',
  'meter.c',
  'mistake.c',
  'plan.c',
  'shadow.c',
)
