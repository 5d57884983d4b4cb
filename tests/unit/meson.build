# NAME_test.c is one cmocka program.
unit_tests = [
  'assist',
  'bulk',
  'machine',
  'native',
  'pool',
  'proofs',
  'queue',
  'runtime',
]

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  foreach name : unit_tests
    test(name, executable(name + '_test', name + '_test.c', dependencies: [engine, cmocka], build_by_default: false))
  endforeach
endif
