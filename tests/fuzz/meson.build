# tests/instrumented.sh builds the fuzzers. This only tells clang-tidy and editors how their sources compile.
static_library('fuzzers', 'cell.c', 'message.c', 'npy.c', 'npz.c',
  dependencies: [engine, jupyter_deps], build_by_default: false)
