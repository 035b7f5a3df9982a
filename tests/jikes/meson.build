unit_tests += {
  'jikes/test-classes': [],
  'jikes/test-profiles': [],
}

test('nested_jars', find_program('../support/run-python-test'),
  args: files('test_nested_jars.py'), suite: 'jikes', env: test_env, depends: heatline_cli,
  protocol: 'tap')
