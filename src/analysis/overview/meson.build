analysis_sources += files(
  'hl-summary.c',
  'hl-thread-load.c',
)
