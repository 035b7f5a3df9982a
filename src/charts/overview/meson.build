charts_sources += files(
  'hl-overview-chart.c',
)
