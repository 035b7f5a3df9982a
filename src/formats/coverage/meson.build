formats_sources += files(
  'hl-coverage.c',
  'hl-gcov-reader.c',
  'hl-lcov-reader.c',
  'hl-line-owners.c',
)

readers += 'gcov'
readers += 'lcov'
