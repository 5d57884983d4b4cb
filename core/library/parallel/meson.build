engine_sources += files('bench.c', 'parallel.c')
engine_sources += embed.process(
  'bench.ml',
  'parallel_histogram.ml',
  'parallel_map.ml',
  'parallel_reduce.ml',
  'parallel_sort.ml',
  'parallel_stretches.ml',
  'parallel_tiles.ml',
)
