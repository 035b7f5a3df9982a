foreach name : ['command', 'counts', 'plans', 'runtimes', 'window']
  test('record-' + name, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(name)),
    suite: 'record',
    env: test_env,
    depends: [heatline, heatline_cli, drag_source, manual_pages, desktop_file, metainfo_file, mime_file],
    protocol: 'tap',
    timeout: 600,
  )
endforeach
