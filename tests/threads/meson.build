threads_env = test_env
threads_needs = [heatline_cli]
if get_option('b_sanitize') == 'thread'
  glib_order = shared_module('glib-order', 'glib-order.c',
    dependencies: glib_dep.partial_dependency(compile_args: true, includes: true),
    override_options: ['b_sanitize=none'],
  )
  threads_needs += glib_order
  threads_env.set('LD_PRELOAD', glib_order.full_path())
  threads_env.set('TSAN_OPTIONS',
    'halt_on_error=1:suppressions=' + meson.current_source_dir() / 'suppressions.txt')
endif

unit_tests += {'threads/test-loading': [model_dep]}
# Those of other folders that are in the suite `threads` as well.
threaded_tests = ['callgrind/test-batches', 'callgrind/test-ranges', 'core/test-containers',
  'core/test-json', 'stacks/test-long-recordings', 'symbian/test-streams']

test('readers', find_program('../support/run-python-test'), args: files('test_readers.py'),
  suite: 'threads', env: threads_env, depends: threads_needs, protocol: 'tap', timeout: 300)
