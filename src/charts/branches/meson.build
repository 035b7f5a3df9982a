charts_sources += files(
  'hl-branch-chart.c',
)
