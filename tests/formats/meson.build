test('formats', find_program('../support/run-python-test'), args: files('test_formats.py'),
  suite: 'formats', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 300)

foreach topic : ['jfr_events', 'jfr_loads', 'lcov_owners', 'pprof_kinds', 'pstats_kinds']
  test(topic.replace('_', '-'), find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(topic)), suite: 'formats', env: test_env, depends: heatline_cli,
    protocol: 'tap', timeout: 300)
endforeach

foreach name : ['traces', 'source_maps']
  test(name, find_program('../support/run-python-test'), args: files('test_@0@.py'.format(name)),
    suite: 'formats', env: test_env, depends: [heatline, heatline_cli], protocol: 'tap', timeout: 300)
endforeach
