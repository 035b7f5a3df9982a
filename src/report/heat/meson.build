report_sources += files(
  'hl-heat-text.c',
)
