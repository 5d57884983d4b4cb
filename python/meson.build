# The buffer protocol is in the stable ABI from Python 3.11.
python = import('python').find_installation(required: get_option('python'))
# Meson 0.61 ignores the version that is asked of the dependency.
is_recent = python.found() and python.language_version().version_compare('>=3.11')
wanted = get_option('python').require(is_recent, error_message: 'the module needs Python 3.11 or later')
python_headers = is_recent ? python.dependency(required: wanted) : disabler()
if python_headers.found()
  python_sources = files('arrays_in.c', 'handles.c', 'module.c', 'session.c', 'turns.c', 'values.c', 'vectors.c')
  subdir('isarek')
endif
