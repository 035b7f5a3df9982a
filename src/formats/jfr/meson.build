formats_sources += files(
  'hl-jfr-chunk.c',
  'hl-jfr-reader.c',
  'hl-jfr-stacks.c',
)

readers += 'jfr'
