made_up_dep = declare_dependency(
  link_with: static_library('graph-made-up', 'made-up.c', dependencies: support_dep),
)

unit_tests += {
  'graph/test-layout': [made_up_dep, charts_dep],
  'graph/test-trimming': [made_up_dep],
}

test('test-views', find_program('../support/with-display'),
  args: executable('test-views', 'test-views.c', dependencies: [made_up_dep, window_support_dep]),
  suite: 'graph', env: test_env, protocol: 'tap', timeout: 300,
)
