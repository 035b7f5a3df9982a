report_sources += files(
  'hl-graph-text.c',
)
