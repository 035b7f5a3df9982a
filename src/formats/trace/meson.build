formats_sources += files(
  'hl-trace-reader.c',
  'hl-trace-spans.c',
)

readers += 'trace'
