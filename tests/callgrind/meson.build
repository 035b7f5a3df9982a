unit_tests += {
  'callgrind/test-batches': [],
  'callgrind/test-damage': [],
  'callgrind/test-ranges': [],
  'callgrind/test-repeats': [],
  'callgrind/test-siblings': [],
  'callgrind/test-steps': [],
  'callgrind/test-syntax': [],
}
