test_env = environment({
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'GSETTINGS_BACKEND': 'memory',
  'HEATLINE': heatline.full_path(),
  'HEATLINE_CLI': heatline_cli.full_path(),
  'LANGUAGE': '',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.txt',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

subdir('support')

# A folder adds {'FOLDER/test-NAME': [dependency…]} for each GLib test program FOLDER/test-NAME.c.
unit_tests = {}

foreach folder : [
  'desktop', 'core', 'cli', 'callgrind', 'kuroko', 'symbian', 'jikes', 'perf', 'folded', 'writers', 'pack',
  'formats', 'memory', 'record',
  'compare', 'window', 'source', 'loops', 'heat', 'graph', 'stacks', 'robustness', 'benchmark', 'threads',
]
  subdir(folder)
endforeach

foreach path, needs : unit_tests
  folder = path.split('/')[0]
  name = path.split('/')[1]
  program = executable(folder + '-' + name, path + '.c', dependencies: [support_dep, needs])
  suites = path in threaded_tests ? [folder, 'threads'] : [folder]
  test(name, program, suite: suites, env: 'threads' in suites ? threads_env : test_env,
    depends: threads_needs, protocol: 'tap', timeout: 300, priority: name == 'test-properties' ? 1 : 0)
endforeach
