unit_tests += {'perf/test-script': [symbian_test_dep]}

test('test-against-report', files('test_against_report.py'),
  suite: 'perf', env: test_env, depends: heatline_cli, timeout: 300)

foreach name : ['debug_files', 'kernel', 'many_units', 'recorded_binaries', 'recordings', 'whole_stacks']
  test(name, find_program('../support/run-python-test'), args: files('test_@0@.py'.format(name)),
    suite: 'perf', env: test_env, depends: heatline_cli, protocol: 'tap', timeout: 300)
endforeach
