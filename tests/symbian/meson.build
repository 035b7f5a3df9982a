symbian_encoder_dep = declare_dependency(
  link_with: static_library('hl-test-trace', 'hl-test-trace.c', dependencies: glib_dep),
  include_directories: include_directories('.'),
  dependencies: glib_dep,
)

symbian_test_dep = declare_dependency(
  sources: files('hl-test-samples.c'),
  dependencies: symbian_encoder_dep,
)

unit_tests += {
  'symbian/test-containers': [symbian_test_dep],
  'symbian/test-streams': [symbian_test_dep],
  'symbian/test-symbols': [symbian_test_dep],
}

test('unread_streams', find_program('../support/run-python-test'),
  args: files('test_unread_streams.py'), suite: 'symbian', env: test_env, depends: heatline_cli,
  protocol: 'tap')
