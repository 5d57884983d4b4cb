engine_sources += files(
  'c_head.c',
  'cuda_c.c',
  'expression.c',
  'glsl.c',
  'opencl_c.c',
  'plan.c',
  'spellings.c',
  'statement.c',
)
