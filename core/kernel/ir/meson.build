engine_sources += files('build.c', 'finish.c', 'ir.c', 'print.c', 'prune.c', 'rewrite.c', 'validate.c', 'variance.c')
engine_sources += files(
  'passes/agree.c',
  'passes/disguise.c',
  'passes/flatten_block.c',
  'passes/interleave.c',
  'passes/memory.c',
  'passes/pieces.c',
  'passes/polls.c',
  'passes/prints.c',
  'passes/reports.c',
  'passes/simplify.c',
  'passes/specialise.c',
  'passes/warps.c',
)
engine_sources += files('proofs/prove.c', 'proofs/range.c', 'proofs/terms.c', 'turns.c')
