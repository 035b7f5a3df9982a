charts_sources += files(
  'hl-heat-chart.c',
  'hl-heat-layout.c',
  'hl-heat-paint.c',
)
