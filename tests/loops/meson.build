foreach name : ['jump_tables', 'loops', 'loop_gaps', 'loop_findings', 'loops_window', 'remarks']
  test(name, find_program('../support/run-python-test'), args: files('test_@0@.py'.format(name)),
    suite: 'loops', env: test_env, depends: [heatline, heatline_cli], protocol: 'tap', timeout: 600)
endforeach
