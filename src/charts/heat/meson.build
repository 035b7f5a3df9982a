charts_sources += files(
  'hl-heat-chart.c',
  'hl-heat-layout.c',
  'hl-heat-paint.c',
  'hl-heat-text.c',
  'hl-timeline-chart.c',
  'hl-timeline-layout.c',
  'hl-timeline-paint.c',
  'hl-timeline-text.c',
)
