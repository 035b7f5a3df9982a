formats_sources += files(
  'hl-build-log.c',
  'hl-remark-line.c',
)
