# Meson's own LLVM dependency wants a C++ compiler, which the C API does not. Distributions install several versions
# side by side, so the plain llvm-config may be an old one. Those before 19 are a last resort.
llvm_config = find_program('llvm-config', version: '>=19', required: false)
foreach version : [19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 18, 17, 16, 15]
  if not llvm_config.found()
    llvm_config = find_program('llvm-config-@0@'.format(version), required: false)
  endif
endforeach
if not llvm_config.found()
  llvm_config = find_program('llvm-config', version: '>=15', required: false)
endif
if not llvm_config.found()
  error('isarek needs LLVM 15 or later, with its llvm-config on the PATH. docs/install.md lists the packages.')
endif
llvm_include = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_lib = run_command(llvm_config, '--libdir', check: true).stdout().strip()

if get_option('portable')
  llvm_libs = run_command(llvm_config, '--link-static', '--libs', check: true).stdout().split()
  llvm_libs += ['-lz', '-lzstd', '-lrt', '-lstdc++']
else
  llvm_libs = run_command(llvm_config, '--link-shared', '--libs', check: true).stdout().split()
endif
llvm = declare_dependency(
  compile_args: '-isystem' + llvm_include, # Meson refuses include_directories for a folder inside the source tree
  link_args: ['-L' + llvm_lib, '-Wl,-rpath,' + llvm_lib] + llvm_libs,
)
# The dynamic linker looks for each of LLVM's many symbols in every library before it, so LLVM comes first.
engine_deps = [llvm] + engine_deps
engine_sources += files('atomic.c', 'machine.c', 'pure.c', 'selects.c', 'unit.c')
