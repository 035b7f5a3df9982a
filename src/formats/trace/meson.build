formats_sources += files(
  'hl-trace-async.c',
  'hl-trace-reader.c',
  'hl-trace-samples.c',
  'hl-trace-spans.c',
)

readers += 'trace'
