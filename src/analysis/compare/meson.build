analysis_sources += files(
  'hl-line-changes.c',
)
