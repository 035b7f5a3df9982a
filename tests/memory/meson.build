foreach topic : ['readers', 'answers', 'recording']
  test('memory-' + topic, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(topic)), suite: 'memory', env: test_env, depends: heatline_cli,
    protocol: 'tap', timeout: 300)
endforeach

unit_tests += {'memory/test-columns': []}
