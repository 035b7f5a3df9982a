unit_tests += {
  'source/test-binary': [],
  'source/test-compare': [model_dep],
  'source/test-jump-arcs': [],
  'source/test-listing': [charts_dep, model_dep],
  'source/test-resolver': [model_dep],
  'source/test-shrinking': [],
  'source/test-tables': [report_dep],
}

foreach name : ['blocks', 'finding_sources', 'inlined_code', 'profiled_programs', 'source_window']
  test(name, find_program('../support/run-python-test'), args: files('test_@0@.py'.format(name)),
    suite: 'source', env: test_env, depends: [heatline, heatline_cli], protocol: 'tap', timeout: 600)
endforeach
