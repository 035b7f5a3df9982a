unit_tests += {
  'core/test-chart': [charts_dep],
  'core/test-child': [],
  'core/test-compare': [],
  'core/test-containers': [],
  'core/test-transforms': [],
  'core/test-format': [charts_dep],
  'core/test-json': [],
  'core/test-locale': [],
  'core/test-names': [],
  'core/test-native-names': [],
  'core/test-output': [],
  'core/test-projection': [],
  'core/test-samples': [],
  'core/test-selection': [model_dep],
}

test('layers', find_program('../support/run-python-test'), args: files('test_layers.py'),
  suite: 'core', env: test_env, depends: [heatline, heatline_cli], protocol: 'tap', timeout: 300)
