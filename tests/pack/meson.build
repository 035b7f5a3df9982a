foreach name : ['contents', 'kept', 'same_figures', 'share']
  test('pack-' + name, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(name)),
    suite: 'pack',
    env: test_env,
    depends: [heatline, heatline_cli],
    protocol: 'tap',
    timeout: 900,
  )
endforeach
