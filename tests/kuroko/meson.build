unit_tests += {'kuroko/test-traces': []}

test('kuroko_stacks', find_program('../support/run-python-test'),
  args: files('test_stacks.py'), suite: 'kuroko', env: test_env, depends: heatline_cli,
  protocol: 'tap')
