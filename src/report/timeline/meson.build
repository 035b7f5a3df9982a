report_sources += files(
  'hl-timeline-text.c',
)
