charts_sources += files(
  'hl-branch-chart.c',
  'hl-grid-chart.c',
  'hl-loop-chart.c',
)
