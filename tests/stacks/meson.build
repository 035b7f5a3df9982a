unit_tests += {'stacks/test-flame': [made_up_dep], 'stacks/test-long-recordings': []}

test('stacks', find_program('../support/run-python-test'), args: files('test_stacks.py'),
  suite: 'stacks', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 600)

test('stacks-estimates', find_program('../support/run-python-test'), args: files('test_estimates.py'),
  suite: 'stacks', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 600)

test('stacks-window', find_program('../support/run-python-test'), args: files('test_stacks_window.py'),
  suite: 'stacks', env: test_env, depends: heatline, protocol: 'tap', timeout: 600)
