unit_tests += {'folded/test-folded': [symbian_test_dep]}

test('dialects', find_program('../support/run-python-test'), args: files('test_dialects.py'),
  suite: 'folded', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 300)
