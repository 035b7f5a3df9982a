unit_tests += {
  'perf/test-recordings': [symbian_test_dep],
  'perf/test-script': [symbian_test_dep],
}

test('test-against-report', files('test_against_report.py'),
  suite: 'perf', env: test_env, depends: heatline_cli, timeout: 300)
