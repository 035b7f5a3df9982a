formats_sources += files(
  'hl-heapprofile-reader.c',
)

readers += 'heapprofile'
