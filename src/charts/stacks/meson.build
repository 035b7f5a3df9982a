charts_sources += files(
  'hl-flame-chart.c',
  'hl-flame-picture.c',
  'hl-frame-colors.c',
  'hl-time-picture.c',
  'hl-tree-chart.c',
)
