test('formats', find_program('../support/run-python-test'), args: files('test_formats.py'),
  suite: 'formats', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 300)
