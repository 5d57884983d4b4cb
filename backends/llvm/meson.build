# Meson's own LLVM dependency wants a C++ compiler, which the C API does not. Distributions install several versions
# side by side, so the plain llvm-config may be too old.
llvm_config = find_program('llvm-config', version: '>=19', required: false)
foreach version : range(19, 30)
  if not llvm_config.found()
    llvm_config = find_program('llvm-config-@0@'.format(version), required: false)
  endif
endforeach
if not llvm_config.found()
  error('isarek needs LLVM 19 or later, with its llvm-config on the PATH. docs/install.md lists the packages.')
endif
llvm_include = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_lib = run_command(llvm_config, '--libdir', check: true).stdout().strip()

engine_deps += declare_dependency(
  include_directories: include_directories(llvm_include, is_system: true),
  link_args: ['-L' + llvm_lib, '-Wl,-rpath,' + llvm_lib]
  + run_command(llvm_config, '--link-shared', '--libs', check: true).stdout().split(),
)
engine_sources += files('atomic.c', 'machine.c', 'pure.c', 'unit.c')
