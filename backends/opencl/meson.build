opencl = dependency('OpenCL', required: get_option('opencl'))
engine_sources += files('opencl.c')
if opencl.found()
  engine_deps += declare_dependency(dependencies: opencl, compile_args: '-DISAREK_OPENCL')
  engine_sources += files('context.c', 'discovery.c', 'foreign.c', 'launch.c', 'program.c', 'signals.c', 'stacks.c')
endif
