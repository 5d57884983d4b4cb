engine_sources += files('opencl.c')
if cc.has_header('CL/cl.h', required: get_option('opencl'))
  engine_deps += declare_dependency(compile_args: '-DISAREK_OPENCL')
  engine_sources += files(
    'context.c',
    'discovery.c',
    'foreign.c',
    'launch.c',
    'loader.c',
    'program.c',
    'signals.c',
    'stacks.c',
  )
endif
