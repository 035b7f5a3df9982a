formats_sources += files(
  'hl-perf-branches.c',
  'hl-perf-chains.c',
  'hl-perf-data.c',
  'hl-perf-functions.c',
  'hl-perf-header.c',
  'hl-perf-interrupts.c',
  'hl-perf-labels.c',
  'hl-perf-names.c',
  'hl-perf-objects.c',
  'hl-perf-reader.c',
  'hl-perf-recording.c',
  'hl-perf-records.c',
  'hl-perf-sample.c',
  'hl-perf-script.c',
  'hl-perf-stacks.c',
  'hl-perf-syntax.c',
  'hl-perf-tasks.c',
  'hl-perf-warnings.c',
)

readers += 'perf'
