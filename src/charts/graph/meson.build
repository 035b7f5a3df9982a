charts_sources += files(
  'hl-graph-chart.c',
  'hl-graph-fit.c',
  'hl-graph-layout.c',
  'hl-graph-paint.c',
  'hl-graph-place.c',
  'hl-graph-stretch.c',
)
