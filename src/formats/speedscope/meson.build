formats_sources += files(
  'hl-speedscope-reader.c',
)

readers += 'speedscope'
