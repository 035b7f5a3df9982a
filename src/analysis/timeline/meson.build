analysis_sources += files(
  'hl-live-bytes.c',
  'hl-timeline.c',
)
