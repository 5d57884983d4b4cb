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
programs = []
if cmocka.found()
  foreach name : unit_tests
    programs += executable(name + '_test', name + '_test.c', dependencies: [engine, cmocka], build_by_default: false)
    test(name, programs[-1])
  endforeach
endif
# Meson has meson-test-prereq only from 0.63. An alias cannot be empty.
alias_target('unit-tests', libisarek, programs)
