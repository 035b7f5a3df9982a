formats_sources += files(
  'hl-dhat-reader.c',
)

readers += 'dhat'
