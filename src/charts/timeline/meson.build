charts_sources += files(
  'hl-timeline-chart.c',
  'hl-timeline-layout.c',
  'hl-timeline-paint.c',
)
