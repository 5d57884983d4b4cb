# The tests compile this themselves, wherever the binary is. It is named here so that clang-tidy knows its flags.
shared_module(
  'mock_cuda',
  'mock_cuda.c',
  include_directories: root,
  c_args: '-Wno-unused-parameter',
  build_by_default: false,
)
