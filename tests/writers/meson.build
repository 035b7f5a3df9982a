test('convert', find_program('../support/run-python-test'),
  args: files('test_convert.py'),
  suite: 'writers',
  env: test_env,
  depends: heatline_cli,
  protocol: 'tap',
  timeout: 600,
)
