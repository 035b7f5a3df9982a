charts_sources += files(
  'hl-dot.c',
  'hl-flame-chart.c',
  'hl-flame-picture.c',
  'hl-function-look.c',
  'hl-graph-chart.c',
  'hl-graph-fit.c',
  'hl-graph-layout.c',
  'hl-graph-paint.c',
  'hl-graph-place.c',
  'hl-graph-stretch.c',
  'hl-graph-text.c',
)
