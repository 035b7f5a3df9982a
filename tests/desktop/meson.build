drag_source = executable('drag-source', '../support/drag-source.c', dependencies: gtk_dep)

foreach name : ['dialogs', 'installed', 'manual', 'metadata', 'translations', 'wayland']
  test(name, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(name)),
    suite: 'desktop',
    env: test_env,
    depends: [heatline, heatline_cli, manual_pages, desktop_file, metainfo_file, mime_file],
    protocol: 'tap',
    timeout: 600,
  )
endforeach
