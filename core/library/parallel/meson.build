engine_sources += files('bench.c', 'parallel.c', 'vqsort.c')
engine_sources += embed.process(
  'bench.ml',
  'parallel_common.ml',
  'parallel_histogram.ml',
  'parallel_keys.ml',
  'parallel_map.ml',
  'parallel_matmul.ml',
  'parallel_merge.ml',
  'parallel_numbers.ml',
  'parallel_reduce.ml',
  'parallel_sort.ml',
  'parallel_stretches.ml',
  'parallel_sum.ml',
  'parallel_tiles.ml',
  'parallel_warps.ml',
)
