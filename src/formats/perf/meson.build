formats_sources += files(
  'hl-perf-call-sites.c',
  'hl-perf-child.c',
  'hl-perf-functions.c',
  'hl-perf-overloads.c',
  'hl-perf-reader.c',
  'hl-perf-script.c',
  'hl-perf-shim.c',
  'hl-perf-stacks.c',
  'hl-perf-syntax.c',
  'hl-perf-tools.c',
)

readers += 'perf'
