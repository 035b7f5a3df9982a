formats_sources += files(
  'hl-massif-reader.c',
)

readers += 'massif'
