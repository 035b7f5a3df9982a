formats_sources += files(
  'hl-marshal.c',
  'hl-pstats-reader.c',
)

readers += 'pstats'
