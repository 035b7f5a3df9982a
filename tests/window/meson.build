unit_tests += {
  'window/test-lists': [ui_dep],
  'window/test-open-plan': [ui_dep],
}

with_display = find_program('../support/with-display')
window_support_dep = declare_dependency(
  link_with: static_library('hl-test-window', 'hl-test-window.c', dependencies: [support_dep, ui_dep]),
  sources: ui_resources,
  dependencies: [support_dep, ui_dep],
)

test('test-window', with_display,
  args: executable('window-test-window', 'test-window.c', dependencies: window_support_dep),
  suite: 'window', env: test_env, protocol: 'tap', timeout: 600,
)
test('test-session', find_program('../support/run-python-test'), args: files('test_session.py'),
  suite: 'window', env: test_env, depends: heatline, protocol: 'tap', timeout: 900,
)
stalls = executable('window-stalls', 'benchmark-stalls.c', 'hl-stall-inputs.c',
  dependencies: window_support_dep,
)
foreach kind : ['functions', 'samples', 'deep', 'heap', 'loops']
  benchmark('window-stalls-' + kind, with_display,
    args: [stalls, '--make', kind], env: test_env, timeout: 900,
  )
endforeach
