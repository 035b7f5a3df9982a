charts_sources += files(
  'hl-live-paint.c',
  'hl-timeline-chart.c',
  'hl-timeline-layout.c',
  'hl-timeline-paint.c',
)
