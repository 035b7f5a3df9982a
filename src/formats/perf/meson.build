formats_sources += files(
  'hl-perf-child.c',
  'hl-perf-reader.c',
  'hl-perf-script.c',
  'hl-perf-shim.c',
  'hl-perf-stacks.c',
  'hl-perf-syntax.c',
)

readers += 'perf'
