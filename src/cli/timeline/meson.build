cli_sources += files(
  'hl-cli-export-timeline.c',
  'hl-print-activity.c',
)
