engine_sources += files(
  'breaks.c',
  'c_head.c',
  'cuda_c.c',
  'expression.c',
  'glsl.c',
  'metal.c',
  'opencl_c.c',
  'plain.c',
  'plan.c',
  'spellings.c',
  'statement.c',
)
engine_sources += embed.process(
  'glsl/divide.glsl',
  'glsl/fma.glsl',
  'glsl/fma_by_double.glsl',
  'glsl/layout.glsl',
  'glsl/quick_divide.glsl',
  'glsl/quick_sqrt.glsl',
  'glsl/rounding.glsl',
  'glsl/sqrt.glsl',
  'opencl/fma.cl',
)
