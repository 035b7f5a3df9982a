analysis_sources += files(
  'hl-timeline.c',
)
