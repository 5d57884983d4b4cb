# The buffer protocol is in the stable ABI from Python 3.11.
python = import('python').find_installation(required: get_option('python'))
python_headers = python.found() ? python.dependency(version: '>=3.11', required: get_option('python')) : disabler()
if python_headers.found()
  python_sources = files('arrays_in.c', 'handles.c', 'module.c', 'session.c', 'turns.c', 'values.c', 'vectors.c')
  subdir('isarek')
endif
