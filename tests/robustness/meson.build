robustness_dep = declare_dependency(
  link_with: static_library('hl-robustness',
    'hl-fuzz-targets.c',
    'hl-invariants.c',
    'hl-round-trip.c',
    dependencies: [support_dep, report_dep],
  ),
)

unit_tests += {'robustness/test-properties': [robustness_dep]}

# It needs clang; the script `fuzz` sets that up.
executable('fuzzer', 'fuzzer.c',
  dependencies: [support_dep, robustness_dep],
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)

foreach name : ['hostile', 'names']
  test(name, find_program('../support/run-python-test'),
    args: files('test_@0@.py'.format(name)),
    suite: 'robustness',
    env: test_env,
    depends: heatline_cli,
    protocol: 'tap',
    timeout: 900,
  )
endforeach
