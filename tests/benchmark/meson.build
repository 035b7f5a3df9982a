heatline_benchmark = executable('heatline-benchmark',
  'benchmark.c', 'hl-make-calls.c', 'hl-make-samples.c',
  dependencies: [symbian_encoder_dep, gio_dep, math_dep],
)

foreach input : ['valgrind', 'xdebug', 'kuroko', 'symbian', 'perf']
  benchmark(input, heatline_benchmark, args: [heatline_cli, input], timeout: 1800)
endforeach

# At a small scale it checks that the inputs are read to the totals that they were made with.
test('small-inputs', heatline_benchmark,
  args: ['--scale=0.01', '--runs=1', '--no-peers', heatline_cli],
  suite: 'benchmark', env: test_env, timeout: 300,
)
