report_sources += files(
  'hl-path-cells.c',
)
