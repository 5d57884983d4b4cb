project(
  'isarek',
  'c',
  version: '0.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c17', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DISAREK_VERSION="@0@"'.format(meson.project_version()),
  # Devices must agree bit for bit, so the C compiler may not fuse a product into a sum on its own.
  '-ffp-contract=off',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wvla',
  # The engine is also a shared library, but none of its functions can be replaced, so each may be inlined.
  cc.get_supported_arguments('-fno-semantic-interposition'),
  language: 'c',
)

# Every include is written from the top of the repository.
root = include_directories('.')
embed_program = find_program('tools/embed.py')
embed = generator(embed_program, output: '@PLAINNAME@.c', arguments: ['@INPUT@', '@OUTPUT@'])

engine_sources = []
engine_deps = [dependency('threads'), cc.find_library('m'), cc.find_library('dl', required: false)]
subdir('core')
subdir('backends')
engine = declare_dependency(
  link_with: static_library('engine', engine_sources, include_directories: root, dependencies: engine_deps),
  include_directories: root,
  dependencies: engine_deps,
)

subdir('jupyter')
subdir('repl')
command_sources = [repl_sources, jupyter_sources]
command_deps = [repl_deps, jupyter_deps]
subdir('libisarek')
subdir('python')
if get_option('portable')
  executable('isarek', 'portable/launcher.c', dependencies: cc.find_library('dl'), install: true)
else
  executable('isarek', command_sources, dependencies: [engine, command_deps], install: true)
  # It is no part of this build, but clang-tidy needs its flags.
  executable('launcher', 'portable/launcher.c', build_by_default: false)
endif
configure_file(input: 'repl/sarek-device-info', output: '@PLAINNAME@', copy: true, install_dir: get_option('bindir'))
# In a wheel, the data folder stands for the environment's prefix.
share = get_option('wheel') ? get_option('datadir') / 'share' : get_option('datadir')
install_data('docs/isarek.1', install_dir: share / 'man/man1')
subdir('kernelspec')

subdir('tests/foreign')
subdir('tests/unit')
subdir('tests/stand_ins')
subdir('tests/fuzz')
