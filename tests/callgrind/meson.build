unit_tests += {
  'callgrind/test-damage': [],
  'callgrind/test-repeats': [],
  'callgrind/test-siblings': [],
  'callgrind/test-syntax': [],
}
