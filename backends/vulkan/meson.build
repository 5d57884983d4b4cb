has_vulkan = cc.has_header('vulkan/vulkan.h', required: get_option('vulkan'))
shaderc = dependency('shaderc', required: get_option('vulkan'))
spirv_tools = dependency('SPIRV-Tools', required: get_option('vulkan'))
# Both of those are written in C++, and SPIRV-Tools is a static library.
stdcxx = cc.find_library('stdc++', required: get_option('vulkan'))
engine_sources += files('vulkan.c')
if has_vulkan and shaderc.found() and spirv_tools.found() and stdcxx.found()
  # Debian 12's shared library lacks the symbols of glslang, so there the static ones are linked instead.
  probe = '#include <shaderc/shaderc.h>\nint main(void) { return !shaderc_compiler_initialize(); }'
  if not cc.links(probe, dependencies: shaderc, args: '-Wl,--no-allow-shlib-undefined', name: 'shared shaderc')
    shaderc = [dependency('shaderc_combined'), dependency('spirv')]
  endif
  engine_deps += declare_dependency(
    dependencies: [shaderc, spirv_tools, stdcxx],
    compile_args: '-DISAREK_VULKAN',
  )
  engine_sources += files(
    'context.c',
    'discovery.c',
    'features.c',
    'foreign.c',
    'launch.c',
    'loader.c',
    'memory.c',
    'program.c',
    'quirks.c',
    'spirv.c',
  )
endif
