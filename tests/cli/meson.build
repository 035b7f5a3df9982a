foreach name : ['causes', 'commands', 'elapsed', 'findings', 'inputs', 'own_code', 'ownership', 'pictures', 'safety', 'totals']
  test(name, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(name)),
    suite: 'cli',
    env: test_env,
    depends: heatline_cli,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
