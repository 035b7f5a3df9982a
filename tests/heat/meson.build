unit_tests += {
  'heat/test-charts': [charts_dep],
  'heat/test-command': [],
  'heat/test-ranged-lines': [],
  'heat/test-sums': [],
  'heat/test-table': [],
}

test('test-views', find_program('../support/run-python-test'), args: files('test_views.py'),
  suite: 'heat', env: test_env, depends: [heatline, heatline_cli], protocol: 'tap', timeout: 900,
)
test('heat-spans', find_program('../support/run-python-test'), args: files('test_spans.py'),
  suite: 'heat', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 300,
)
benchmark('heat-frames',
  executable('heat-benchmark', 'benchmark-frames.c', dependencies: [support_dep, charts_dep]),
  env: test_env, timeout: 600,
)
