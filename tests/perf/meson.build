unit_tests += {
  'perf/test-recordings': [symbian_test_dep],
  'perf/test-script': [symbian_test_dep],
}

test('test-against-report', files('test_against_report.py'),
  suite: 'perf', env: test_env, depends: heatline_cli, timeout: 300)

test('recorded-binaries', find_program('../support/run-python-test'),
  args: files('test_recorded_binaries.py'),
  suite: 'perf', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 300)
