unit_tests += {'compare/test-noise': []}

foreach name : ['edits', 'verdicts', 'window']
  test('compare-' + name, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(name)),
    suite: 'compare',
    env: test_env,
    depends: [heatline, heatline_cli, drag_source],
    protocol: 'tap',
    timeout: 600,
  )
endforeach
