formats_sources += files(
  'hl-coverage.c',
  'hl-gcov-reader.c',
  'hl-lcov-reader.c',
)

readers += 'gcov'
readers += 'lcov'
