charts_sources += files(
  'hl-overview-chart.c',
  'hl-overview-items.c',
)
