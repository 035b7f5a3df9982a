unit_tests += {
  'callgrind/test-damage': [],
  'callgrind/test-siblings': [],
  'callgrind/test-syntax': [],
}
