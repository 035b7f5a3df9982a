unit_tests += {
  'core/test-chart': [charts_dep],
  'core/test-compare': [],
  'core/test-folding': [],
  'core/test-format': [charts_dep],
  'core/test-names': [],
  'core/test-output': [],
  'core/test-projection': [],
  'core/test-samples': [],
  'core/test-selection': [model_dep],
}
