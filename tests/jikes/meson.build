unit_tests += {
  'jikes/test-classes': [],
  'jikes/test-profiles': [],
}
