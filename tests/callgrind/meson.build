unit_tests += {
  'callgrind/test-batches': [],
  'callgrind/test-damage': [],
  'callgrind/test-late-stacks': [model_dep],
  'callgrind/test-ranges': [],
  'callgrind/test-repeats': [],
  'callgrind/test-siblings': [],
  'callgrind/test-steps': [],
  'callgrind/test-syntax': [],
}

test('missing_costs', find_program('../support/run-python-test'),
  args: files('test_missing_costs.py'), suite: 'callgrind', env: test_env, depends: heatline_cli,
  protocol: 'tap')

test('xdebug_stacks', find_program('../support/run-python-test'),
  args: files('test_xdebug_stacks.py'), suite: 'callgrind', env: test_env, depends: heatline_cli,
  protocol: 'tap')
