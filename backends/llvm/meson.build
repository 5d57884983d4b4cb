# Meson's own LLVM dependency wants a C++ compiler, which the C API does not. Distributions install several versions
# side by side, so the plain llvm-config may be too old.
foreach name : ['llvm-config', 'llvm-config-22', 'llvm-config-21', 'llvm-config-20', 'llvm-config-19']
  llvm_config = find_program(name, version: '>=19', required: name == 'llvm-config-19')
  if llvm_config.found()
    break
  endif
endforeach
llvm_include = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_lib = run_command(llvm_config, '--libdir', check: true).stdout().strip()

engine_deps += declare_dependency(
  include_directories: include_directories(llvm_include, is_system: true),
  link_args: ['-L' + llvm_lib, '-Wl,-rpath,' + llvm_lib]
  + run_command(llvm_config, '--link-shared', '--libs', check: true).stdout().split(),
)
engine_sources += files('machine.c', 'pure.c', 'unit.c')
