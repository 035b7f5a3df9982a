formats_sources += files(
  'hl-trace-async.c',
  'hl-trace-reader.c',
  'hl-trace-samples.c',
  'hl-trace-spans.c',
  'hl-trace-threads.c',
)

readers += 'trace'
