# The tests compile these themselves, wherever the binary is. They are named here so that clang-tidy knows their flags.
foreach name : ['disguise', 'mock_cuda', 'mock_nvrtc']
  shared_module(
    name,
    name + '.c',
    include_directories: root,
    c_args: '-Wno-unused-parameter',
    build_by_default: false,
  )
endforeach
