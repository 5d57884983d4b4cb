# The package is laid out in the build folder too, so that PYTHONPATH=build/python finds it.
package = python.get_install_dir(pure: false) / 'isarek'
foreach name : ['__init__.py', '_engine.pyi', '_magic.py', '_modules.py', '_output.py', 'py.typed']
  configure_file(input: name, output: name, copy: true)
  python.install_sources(name, subdir: 'isarek', pure: false)
endforeach

shared_module(
  '_engine',
  python_sources,
  name_prefix: '',
  name_suffix: 'abi3.so',
  include_directories: root,
  dependencies: python_headers,
  link_with: libisarek,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: package,
)
